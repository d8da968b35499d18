// RUN: belfry-opt %s --gpu-outline --no-locations | FileCheck %s

!vector = !par.array<1 x f64>
par.global constant @weights "weights" : !vector

// Constants are copied in, and each capture says whether it is written.
// CHECK-LABEL: func.func private @chpl_gpu_kernel_my_file_line_3_.body(
// CHECK-SAME: %[[P:.*]]: i64, %[[B:.*]]: !par.array<1 x f64>, %[[A:.*]]: !par.array<1 x f64>) attributes {par.holds_headers}
// CHECK-NEXT: arith.constant 2.0
// CHECK: par.loop @chpl_gpu_kernel_my_file_line_3_ rank 1 body @chpl_gpu_kernel_my_file_line_3_.body
// CHECK-SAME: {captures = [{name = "B"}, {name = "A", written}], eligible}
// CHECK: func.func @scale(
// CHECK: par.launch @chpl_gpu_kernel_my_file_line_3_(%arg0) captures(%arg2, %arg1 :
func.func @scale(%n: i64, %A: !vector, %B: !vector) attributes {par.argument_names = ["n", "A", "B"]} {
  %two = arith.constant 2.0 : f64
  par.forall (%n) attributes {eligible} {
  ^body(%p: i64):
    %b = par.element_at %B[%p] : !vector
    %x = par.load %b : !par.ref<f64>
    %y = arith.mulf %two, %x : f64
    %a = par.element_at write %A[%p] : !vector
    par.store %y, %a : !par.ref<f64>
    par.yield
  } loc("src/my-file.chpl":3:1)
  return
}

func.func private @weight(%p: i64) -> f64 {
  %global = par.global_ref @weights : !par.ref<!vector>
  %weights = par.load %global : !par.ref<!vector>
  %w = par.element_at %weights[%p] : !vector
  %0 = par.load %w : !par.ref<f64>
  return %0 : f64
}

// Arrays in a record and in a callee's constant become captures. A second loop on a line gets a number.
// CHECK-LABEL: func.func private @chpl_gpu_kernel_my_file_line_3_2.body(
// CHECK-NOT: {{call|par.variable|par.extract|par.global_ref}}
// CHECK: par.loop {{.*}} {captures = [{name = "weights"}, {written}], eligible}
// CHECK: par.launch {{.*}} : !par.array<1 x f64>, !par.array<1 x f64>)
func.func @hidden_arrays(%n: i64, %record: !par.ref<tuple<!vector, !vector>>) {
  par.forall (%n) attributes {eligible} {
  ^body(%p: i64):
    %w = func.call @weight(%p) : (i64) -> f64
    %field = par.field %record[1] : !par.ref<tuple<!vector, !vector>> -> !par.ref<!vector>
    %A = par.load %field : !par.ref<!vector>
    %a = par.element_at write %A[%p] : !vector
    par.store %w, %a : !par.ref<f64>
    par.yield
  } loc("src/my-file.chpl":3:9)
  return
}

// An array that is chosen in the loop could be either.
// CHECK-LABEL: par.loop @chpl_gpu_kernel_chosen_line_1_
// CHECK-SAME: captures = [{}, {written}, {written}]
func.func @chosen(%n: i64, %c: i1, %A: !vector, %B: !vector) {
  par.forall (%n) attributes {eligible} {
  ^body(%p: i64):
    %either = arith.select %c, %A, %B : !vector
    %0 = par.element_at write %either[%p] : !vector
    par.yield
  } loc("chosen.chpl":1:1)
  return
}

// A record that holds an array is read before the launch, but for a field that %count may be.
// CHECK-LABEL: func.func @field_under_another_name(
// CHECK:     %[[FIELD:.+]] = par.field %arg1[0]
// CHECK-NOT: par.load %[[FIELD]]
// CHECK:     par.launch {{.*}} captures({{.*}}%[[FIELD]]
func.func @field_under_another_name(
    %n: i64, %grid: !par.ref<tuple<i64, !vector>>, %count: !par.ref<i64>) {
  par.forall (%n) attributes {eligible} {
  ^body(%p: i64):
    par.store %p, %count : !par.ref<i64>
    %field = par.field %grid[0] : !par.ref<tuple<i64, !vector>> -> !par.ref<i64>
    %seen = par.load %field : !par.ref<i64>
    %sum = arith.addi %seen, %p : i64
    par.store %sum, %count : !par.ref<i64>
    par.yield
  }
  return
}

// CHECK-LABEL: func.func private @chpl_gpu_kernel_nest_line_1_.body(
// CHECK-NOT: par.count_launch
// CHECK: scf.for
// CHECK: scf.for
// CHECK-NOT: par.forall
// CHECK: par.loop
func.func @inner_loops_are_serial(%n: i64, %x: !par.ref<i64>) {
  par.forall (%n) attributes {eligible} {
  ^body(%p: i64):
    par.count_launch (%n, %n)
    par.forall (%n, %n) attributes {eligible} {
    ^body(%q: i64, %r: i64):
      par.store %r, %x : !par.ref<i64>
      par.yield
    }
    par.yield
  } loc("nest.chpl":1:1)
  return
}

// CHECK-LABEL: func.func @only_the_inner_loop(
// CHECK-NEXT: par.forall
// CHECK:   par.launch
func.func @only_the_inner_loop(%n: i64) {
  par.forall (%n) {
  ^body(%p: i64):
    par.forall (%p) attributes {eligible} {
    ^body(%q: i64):
      par.yield
    }
    par.yield
  }
  return
}
