// RUN: belfry-opt %s --convert-par-to-llvm --no-locations | FileCheck %s

module attributes {par.fast} {
  func.func private @belfry_deallocate(!llvm.ptr)

  // CHECK-LABEL: llvm.func @wrapper(
  // CHECK-NOT: no_inline
  func.func @wrapper(%p: !llvm.ptr) {
    func.call @belfry_deallocate(%p) : (!llvm.ptr) -> ()
    return
  }

  // CHECK-LABEL: llvm.func @always(
  // CHECK-SAME: no_inline
  func.func @always(%p: !llvm.ptr, %x: i64) -> i64 {
    %0 = arith.muli %x, %x : i64
    %1 = arith.muli %0, %x : i64
    %2 = arith.muli %1, %x : i64
    %3 = arith.muli %2, %x : i64
    %4 = arith.muli %3, %x : i64
    %5 = arith.muli %4, %x : i64
    %6 = arith.muli %5, %x : i64
    func.call @wrapper(%p) : (!llvm.ptr) -> ()
    return %6 : i64
  }

  // CHECK-LABEL: llvm.func @sometimes(
  // CHECK-NOT: no_inline
  func.func @sometimes(%p: !llvm.ptr, %x: i64, %is_full: i1) -> i64 {
    %0 = arith.muli %x, %x : i64
    %1 = arith.muli %0, %x : i64
    %2 = arith.muli %1, %x : i64
    %3 = arith.muli %2, %x : i64
    %4 = arith.muli %3, %x : i64
    %5 = arith.muli %4, %x : i64
    scf.if %is_full {
      func.call @always(%p, %x) : (!llvm.ptr, i64) -> i64
    }
    return %5 : i64
  }
}
