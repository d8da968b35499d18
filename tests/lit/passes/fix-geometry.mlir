// RUN: belfry-opt --gpu-outline --fix-geometry --no-locations --split-input-file %s | FileCheck %s

// The host computes the size, and the runtime counts the launch.
// CHECK-LABEL: .body(
// CHECK-SAME:    %[[SIZE:[a-z0-9]+]]: i64) attributes
// CHECK-NEXT:    par.geometry "block_size" %[[SIZE]]
// CHECK-NOT:     par.geometry
// CHECK-LABEL: @computed(
// CHECK-NOT:     par.count_launch
// CHECK:         %[[COUNT:.+]] = par.dim "count" %arg1[0]
// CHECK:         %[[TWICE:.+]] = arith.addi %[[COUNT]], %[[COUNT]]
// CHECK:         par.launch {{.*}} captures({{.*}}%[[TWICE]] :
func.func @computed(%n: i64, %A: !par.array<1 x f64>, %maybe: i1) {
  par.count_launch (%n) loc("a.chpl":1:1)
  par.forall (%n) attributes {eligible} {
  ^body(%p: i64):
    scf.if %maybe {
      %count = par.dim "count" %A[0] : !par.array<1 x f64>
      %twice = arith.addi %count, %count : i64
      par.geometry "block_size" %twice
    }
    par.yield
  } loc("a.chpl":1:1)
  return
}

// -----

// CHECK-LABEL: .body(
// CHECK-NEXT:    %[[DEFAULT:.+]] = arith.constant 96
// CHECK-NEXT:    par.geometry "block_size" %[[DEFAULT]]
// CHECK-NEXT:    par.thread "threadIdx" [0]
// CHECK-NEXT:    par.block_memory 4 of f32
// CHECK-NEXT:    par.sync_block
module attributes {par.gpu_block_size = 96} {
  func.func @implied(%n: i64) {
    par.forall (%n) attributes {eligible} {
    ^body(%p: i64):
      %x = par.thread "threadIdx" [0]
      %tile = par.block_memory 4 of f32
      par.sync_block
      par.yield
    }
    return
  }
}

// -----

// A clock says nothing about threads, and an inner loop's size is not the kernel's.
// CHECK-NOT:   par.geometry
// CHECK-LABEL: @free(
// CHECK-NEXT:    par.count_launch
func.func @free(%n: i64) {
  par.count_launch (%n)
  par.forall (%n) attributes {eligible} {
  ^body(%p: i64):
    %now = par.clock
    par.forall (%n) attributes {eligible} {
    ^inner(%q: i64):
      par.geometry "block_size" %p
      par.yield
    }
    par.yield
  }
  return
}
