// RUN: belfry-opt --gpu-outline --share-atomics --no-locations --split-input-file %s | FileCheck %s

// CHECK-NOT:   contended
// CHECK-LABEL: @only_adds(
// CHECK:         %[[OWN:.+]] = par.variable
// CHECK:         %[[CHOSEN:.+]] = arith.select %[[ON_GPU:.+]], %[[OWN]], %arg1
// CHECK:         par.launch {{.*}} captures(%[[CHOSEN]] :
// CHECK-NEXT:    scf.if %[[ON_GPU]] {
// CHECK-NEXT:      %[[SUM:.+]] = par.load %[[OWN]]
// CHECK-NEXT:      par.atomic "add" "seqCst" %arg1 (%[[SUM]] :
func.func @only_adds(%n: i64, %count: !par.ref<i64>) {
  par.forall (%n) attributes {eligible} {
  ^body(%p: i64):
    %0 = par.atomic "add" "relaxed" %count (%p : i64) : !par.ref<i64>
    par.yield
  }
  return
}

// -----

// CHECK:     par.loop {{.*}} contended = "count"
// CHECK-NOT: arith.select
func.func @two_kinds(%n: i64, %count: !par.ref<i64>) attributes {par.argument_names = ["n", "count"]} {
  par.forall (%n) attributes {eligible} {
  ^body(%p: i64):
    %0 = par.atomic "add" "relaxed" %count (%p : i64) : !par.ref<i64>
    %1 = par.atomic "max" "relaxed" %count (%p : i64) : !par.ref<i64>
    par.yield
  }
  return
}

// -----

// CHECK-NOT:   contended
// CHECK-LABEL: @own(
// CHECK-NOT:     arith.select
func.func @own(%n: i64) {
  %count = par.variable : !par.ref<i64>
  par.store %n, %count : !par.ref<i64>
  par.forall (%n) attributes {eligible} {
  ^body(%p: i64):
    %0 = par.atomic "exchange" "relaxed" %count (%p : i64) : !par.ref<i64>
    par.yield
  }
  return
}

// -----

// The two may be one variable, and then the order matters.
// CHECK:     par.loop {{.*}} contended
// CHECK-NOT: arith.select
func.func @two_names(%n: i64, %sum: !par.ref<i64>, %peak: !par.ref<i64>) {
  par.forall (%n) attributes {eligible} {
  ^body(%p: i64):
    %0 = par.atomic "add" "relaxed" %sum (%p : i64) : !par.ref<i64>
    %1 = par.atomic "max" "relaxed" %peak (%p : i64) : !par.ref<i64>
    par.yield
  }
  return
}

// -----

// CHECK-NOT:     contended
// CHECK-LABEL:   @two_fields(
// CHECK-COUNT-2:   arith.select
func.func @two_fields(%n: i64, %pair: !par.ref<tuple<i64, i64>>) {
  %sum = par.field %pair[0] : !par.ref<tuple<i64, i64>> -> !par.ref<i64>
  %peak = par.field %pair[1] : !par.ref<tuple<i64, i64>> -> !par.ref<i64>
  par.forall (%n) attributes {eligible} {
  ^body(%p: i64):
    %0 = par.atomic "add" "relaxed" %sum (%p : i64) : !par.ref<i64>
    %1 = par.atomic "max" "relaxed" %peak (%p : i64) : !par.ref<i64>
    par.yield
  }
  return
}
