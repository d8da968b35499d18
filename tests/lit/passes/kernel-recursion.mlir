// RUN: belfry-opt %s --mark-gpu-eligibility --gpu-outline --convert-par-to-gpu --no-locations \
// RUN:   | FileCheck %s
// RUN: belfry-opt %s --through=nvvm --emit=ptx | FileCheck %s --check-prefix=PTX

!vector = !par.array<1 x i64>

module attributes {par.gpu_recursion} {
  par.global constant @limit "limit" : i64

  func.func private @leaf() -> i64 {
    %0 = par.global_ref @limit : !par.ref<i64>
    %1 = par.load %0 : !par.ref<i64>
    return %1 : i64
  }

  // The loop's version has `leaf` inlined, and takes the constant as an argument.
  // CHECK-LABEL: func.func private @walk.flat(
  // CHECK-SAME: i64, %[[LIMIT:[^:]*]]: !par.ref<i64>) attributes {par.holds_headers}
  // CHECK-NEXT: par.assert_on_gpu
  // CHECK-NEXT: par.load %[[LIMIT]] :
  // CHECK: call @walk.flat(
  func.func private @walk(%A: !vector, %i: i64) {
    par.assert_on_gpu
    %limit = func.call @leaf() : () -> i64
    %more = arith.cmpi slt, %i, %limit : i64
    scf.if %more {
      %a = par.element write %A[%i] : !vector
      %next = par.load %a : !par.ref<i64>
      func.call @walk(%A, %next) : (!vector, i64) -> ()
      par.store %i, %a : !par.ref<i64>
    }
    return
  }

  // The array is written, though only by the callee.
  // CHECK: par.loop {{.*}}captures = [{}, {written}]{{.*}} recursive
  func.func @main(%n: i64, %A: !vector) {
    par.forall (%n) {
    ^body(%p: i64):
      func.call @walk(%A, %p) : (!vector, i64) -> ()
      par.yield
    }
    return
  }
}

// CHECK-LABEL: gpu.func
// CHECK: call @walk.flat.device(
// CHECK-LABEL: func.func private @walk.flat.device(%arg0: tuple<!llvm.ptr,
// CHECK-NOT: par.assert_on_gpu
// CHECK: call @walk.flat.device(%arg0,

// PTX: .func {{.*}}walk
// PTX: call.uni
