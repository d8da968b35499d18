// What the passes make of loops whose private variables outlive an iteration.
// RUN: belfry-opt %s --through=gpu --remarks | FileCheck %s
// RUN: belfry-opt %s --through=outline --no-locations | FileCheck %s --check-prefix=OUTLINED
// RUN: belfry-opt %s --through=nvvm --emit=ptx | FileCheck %s --check-prefix=PTX

!vector = !par.array<1 x i64>
!cell = !par.ref<i64>
func.func private @foreign()

// The host's tasks keep it from being fused, but the kernel is tuned as any other.
// CHECK-DAG: :[[#@LINE+8]]: no sink-privates: an iteration may read what an earlier one left
// CHECK-DAG: :[[#@LINE+7]]: no fuse-loops: its iterations share a task's variables
// CHECK-DAG: :[[#@LINE+6]]: hoist-checks: one test before the launch
// CHECK-DAG: :[[#@LINE+5]]: coarsen-threads: a thread takes 4 iterations
// PTX: .entry chpl_gpu_kernel_{{.*}}line_[[#@LINE+4]]_(
// PTX-NOT: .local
// PTX: ret;
func.func @running_sums(%A: !vector, %n: i64) {
  par.forall (%n) init { par.yield %n : i64 } body {
  ^body(%p: i64, %t: !cell):
    par.check_bounds %A[%p] : !vector
    %a = par.element write %A[%p] : !vector
    %x = par.load %a : !cell
    %old = par.load %t : !cell
    %new = arith.addi %old, %x : i64
    par.store %new, %t : !cell
    par.store %new, %a : !cell
    par.yield
  }
  return
}

// The trips of the inner loop share the variable.
// CHECK-DAG: :[[#@LINE+4]]: no collapse-loops: its iterations share a task's variables
func.func @nest(%A: !par.array<2 x i64>, %n: i64) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  par.forall (%n) init { par.yield %c0 : i64 } body {
  ^body(%i: i64, %t: !cell):
    scf.for %j = %c0 to %n step %c1 : i64 {
      %a = par.element_at write %A[%i, %j] : !par.array<2 x i64>
      %old = par.load %t : !cell
      par.store %old, %a : !cell
      par.store %j, %t : !cell
    }
    par.yield
  }
  return
}

// A private array is on the stack, can give its size to another, and is not taken for a capture.
// OUTLINED:      par.alloc "scratch" {{.*}} {capacity = 4 : i64}
// OUTLINED:      par.iteration {
// OUTLINED:        par.alloc "alike" {{.*}} {capacity = 4 : i64}
// OUTLINED:      par.loop {{.*}} {captures = [{}], eligible}
func.func @scratch(%A: !vector) {
  %c1 = arith.constant 1 : i64
  %c4 = arith.constant 4 : i64
  par.forall (%c4) init {
    %scratch = par.alloc "scratch" (%c1, %c1, %c4, %c1, %c4) : !vector
    par.yield %scratch : !vector
  } body {
  ^body(%p: i64, %own: !par.ref<!vector>):
    %scratch = par.load %own : !par.ref<!vector>
    %count = par.dim "count" %scratch[0] : !vector
    %alike = par.alloc "alike" (%c1, %c1, %count, %c1, %count) : !vector
    %a = par.element_at %A[%p] : !vector
    %x = par.load %a : !cell
    %s = par.element_at write %scratch[%p] : !vector
    par.store %x, %s : !cell
    par.yield
  } deinit {
  ^deinit(%own: !par.ref<!vector>):
    %scratch = par.load %own : !par.ref<!vector>
    par.free %scratch : !vector
    par.yield
  }
  return
}

// OUTLINED-LABEL: @ineligible
// OUTLINED-COUNT-2: par.forall {{.*}}kind = "extern", name = "foreign"
func.func @ineligible(%n: i64) {
  par.forall (%n) init {
    func.call @foreign() : () -> ()
    par.yield
  } body { ^body(%p: i64): par.yield }
  par.forall (%n) init { par.yield } body { ^body(%p: i64): par.yield } deinit {
    func.call @foreign() : () -> ()
    par.yield
  }
  return
}
