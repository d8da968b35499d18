// RUN: belfry-opt %s --inline | FileCheck %s --implicit-check-not=par.inline

func.func private @twice(%x: i64) -> i64 attributes {par.inline} {
  %0 = arith.addi %x, %x : i64 loc("$BELFRY/Lib.chpl":7:3)
  return %0 : i64
}

func.func private @four_times(%x: i64) -> i64 attributes {par.inline} {
  %0 = func.call @twice(%x) : (i64) -> i64
  %1 = func.call @twice(%0) : (i64) -> i64
  return %1 : i64
}

// CHECK-LABEL: @call_site(
// CHECK-NEXT: arith.addi %arg0, %arg0 : i64 loc([[INLINED:#.*]])
func.func @call_site(%x: i64) -> i64 {
  %0 = func.call @twice(%x) : (i64) -> i64 loc("a.chpl":3:5)
  return %0 : i64
}

// CHECK-LABEL: @nested(
// CHECK-NEXT: %[[TWO:.*]] = arith.addi %arg0, %arg0
// CHECK-NEXT: %[[FOUR:.*]] = arith.addi %[[TWO]], %[[TWO]]
// CHECK-NEXT: return %[[FOUR]]
func.func @nested(%x: i64) -> i64 {
  %0 = func.call @four_times(%x) : (i64) -> i64
  return %0 : i64
}

func.func private @or_halt(%ok: i1, %x: i64) -> i64 attributes {par.inline} {
  cf.cond_br %ok, ^good, ^bad
^good:
  return %x : i64
^bad:
  llvm.unreachable
}

// CHECK-LABEL: @blocks_in_scf(
// CHECK:      scf.if
// CHECK-NEXT:   scf.execute_region -> i64
// CHECK-NEXT:     cf.cond_br %arg0
// CHECK:          scf.yield %arg1
// CHECK:          ub.poison
func.func @blocks_in_scf(%ok: i1, %x: i64) {
  scf.if %ok {
    %0 = func.call @or_halt(%ok, %x) : (i1, i64) -> i64
  }
  return
}

// CHECK-LABEL: @other_calls_stay(
// CHECK-NEXT: call @nested
func.func @other_calls_stay(%x: i64) -> i64 {
  %0 = func.call @nested(%x) : (i64) -> i64
  return %0 : i64
}

// A cycle through a procedure that is not inline is fine.
// CHECK-LABEL: @cycle(
// CHECK-NEXT: call @cycle
func.func @cycle() {
  func.call @back() : () -> ()
  return
}

func.func private @back() attributes {par.inline} {
  func.call @cycle() : () -> ()
  return
}

// Eligibility must still see the mark.
// CHECK-LABEL: @kept_off_gpus(
// CHECK-NEXT: call @marked
func.func @kept_off_gpus() {
  func.call @marked() : () -> ()
  return
}

func.func private @marked() attributes {par.inline, par.no_gpu} {
  return
}

// CHECK-DAG: [[CALLEE:#.*]] = loc("$BELFRY/Lib.chpl":7:3)
// CHECK-DAG: [[CALLER:#.*]] = loc("a.chpl":3:5)
// CHECK: [[INLINED]] = loc(callsite([[CALLEE]] at [[CALLER]]))
