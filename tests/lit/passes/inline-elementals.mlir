// RUN: belfry-opt %s --inline-elementals --no-locations \
// RUN:   | FileCheck %s --implicit-check-not=par.elemental --implicit-check-not=par.apply

// CHECK-LABEL: @chain(
// CHECK-NEXT: par.forall
// CHECK-NEXT: ^bb0(%[[P:.*]]: i64):
// CHECK-NEXT:   %[[SQUARE:.*]] = arith.muli %[[P]], %[[P]]
// CHECK-NEXT:   %[[SUM:.*]] = arith.addi %[[SQUARE]], %arg0
// CHECK-NEXT:   par.store %[[SUM]]
func.func @chain(%n: i64, %x: !par.ref<i64>) {
  %squares = par.elemental (%n) : !par.expr<1 x i64> {
  ^body(%p: i64):
    %0 = arith.muli %p, %p : i64
    par.yield %0 : i64
  }
  %sums = par.elemental (%n) : !par.expr<1 x i64> {
  ^body(%p: i64):
    %0 = par.apply %squares[%p] : !par.expr<1 x i64>
    %1 = arith.addi %0, %n : i64
    par.yield %1 : i64
  }
  par.forall (%n) {
  ^body(%p: i64):
    %0 = par.apply %sums[%p] : !par.expr<1 x i64>
    par.store %0, %x : !par.ref<i64>
    par.yield
  }
  return
}

// CHECK-LABEL: @nested_with_blocks(
// CHECK-NEXT: %[[VALUE:.*]] = scf.execute_region
// CHECK:        scf.yield %arg0
// CHECK:      return %[[VALUE]]
func.func @nested_with_blocks(%n: i64) -> i64 {
  %outer = par.elemental (%n) : !par.expr<1 x i64> {
  ^body(%p: i64):
    %inner = par.elemental (%n) : !par.expr<1 x i64> {
    ^body(%q: i64):
      par.yield %q : i64
    }
    cf.br ^next
  ^next:
    %0 = par.apply %inner[%p] : !par.expr<1 x i64>
    par.yield %0 : i64
  }
  %0 = par.apply %outer[%n] : !par.expr<1 x i64>
  return %0 : i64
}

// An elemental that is never applied has no effect.
// CHECK-LABEL: @unused(
// CHECK-NEXT: return
func.func @unused(%n: i64, %x: !par.ref<i64>) {
  %e = par.elemental (%n) : !par.expr<1 x i64> {
  ^body(%p: i64):
    par.store %p, %x : !par.ref<i64>
    par.yield %p : i64
  }
  return
}
