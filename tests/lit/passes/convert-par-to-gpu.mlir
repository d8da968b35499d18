// RUN: belfry-opt %s --convert-par-to-gpu --no-locations | FileCheck %s --check-prefixes=CHECK,FAST
// RUN: sed 's/{par.fast}/{par.debug}/' %s | belfry-opt --convert-par-to-gpu --no-locations \
// RUN:   | FileCheck %s --check-prefixes=CHECK,PLAIN

!vector = !par.array<1 x f64>
!grid = !par.array<2 x f64>

module attributes {par.fast} {
  func.func private @copy.body(%p: i64, %A: !vector, %B: !vector) {
    par.assert_on_gpu
    %b = par.element_at %B[%p] : !vector
    %x = par.load %b : !par.ref<f64>
    %a = par.element_at write %A[%p] : !vector
    par.store %x, %a : !par.ref<f64>
    return
  }
  // FAST: par.loop @copy {{.*}} points = [4, 1, 1]
  // PLAIN: par.loop @copy {{.*}} points = [1, 1, 1]
  par.loop @copy rank 1 body @copy.body {eligible}

  func.func private @sum.body(%p: i64, %q: i64, %partial: f64, %A: !grid) -> f64 {
    %a = par.element_at %A[%p, %q] : !grid
    %x = par.load %a : !par.ref<f64>
    %0 = arith.addf %partial, %x : f64
    return %0 : f64
  }
  func.func private @sum.combine(%a: f64, %b: f64, %A: !grid) -> f64 {
    %0 = arith.addf %a, %b : f64
    return %0 : f64
  }
  // Eight warps' totals and a flag.
  // FAST: par.loop @sum {{.*}} points = [1, 4, 1]{{.*}} shared_size = 72
  par.loop @sum rank 2 body @sum.body combine @sum.combine {eligible}

  func.func private @tgamma(f64) -> f64 attributes {par.libdevice = "__nv_tgamma"}
  func.func private @heavy.body(%p: i64, %A: !vector) {
    %a = par.element_at write %A[%p] : !vector
    %x = par.load %a : !par.ref<f64>
    %n = par.dim "count" %A[0] : !vector
    %b = par.element_at %A[%n] : !vector
    %z = par.load %b : !par.ref<f64>
    %y = func.call @tgamma(%x) : (f64) -> f64
    scf.for %i = %p to %n step %n : i64 {
      par.store %y, %a : !par.ref<f64>
    }
    return
  }
  // CHECK: par.loop @heavy {{.*}} points = [1, 1, 1]
  par.loop @heavy rank 1 body @heavy.body {eligible}

  // CHECK: par.loop @ineligible rank 1 body @heavy.body{{$}}
  par.loop @ineligible rank 1 body @heavy.body
}

// CHECK-LABEL: gpu.func @copy(
// CHECK-SAME: tuple<tuple<!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr>, i64, !par.array<1 x f64>, !par.array<1 x f64>>) kernel
// CHECK-DAG: gpu.block_id z
// CHECK-DAG: gpu.thread_id x
// CHECK-NOT: gpu.thread_id y
// CHECK-NOT: scf.while
// PLAIN-NOT: par.assert_on_gpu
// FAST-NOT: par.store
// FAST-COUNT-4: par.load
// FAST-COUNT-4: par.store
// FAST: } else {
// FAST: scf.for

// CHECK-LABEL: gpu.func @sum(
// CHECK: gpu.thread_id y
// CHECK: scf.while
// CHECK: par.shuffle
// CHECK: gpu.barrier
// CHECK: par.arrive
// CHECK: gpu.barrier
// CHECK: par.shuffle

// CHECK-LABEL: gpu.func @heavy(
// CHECK-COUNT-2: par.load
// FAST-NEXT: llvm.inline_asm
// CHECK-NEXT: call @tgamma
// FAST: } {loop_annotation
// CHECK-NOT: gpu.func
// CHECK: func.func private @tgamma
