// RUN: belfry-opt --gpu-outline --scan-in-place --no-locations --split-input-file %s | FileCheck %s

!list = !par.array<1 x i64>

// CHECK-LABEL: @assigned(
// CHECK-SAME:    %[[N:[a-z0-9]+]]: i64, %[[A:[a-z0-9]+]]: {{.*}}, %[[S:[a-z0-9]+]]:
// CHECK-DAG:     call @belfry_sublocale()
// CHECK-DAG:     par.dim "count" %[[S]][0]
// CHECK-DAG:     par.storage %[[A]]
// CHECK:         %[[CHOSEN:.+]] = scf.if %[[DIRECT:[0-9]+]] ->
// CHECK-NEXT:      scf.yield %[[S]]
// CHECK:           par.alloc
// CHECK:         par.launch {{.*}} captures(%[[A]], %[[CHOSEN]] :
// CHECK:         %[[INDIRECT:.+]] = arith.xori %[[DIRECT]]
// CHECK-NEXT:    scf.if %[[INDIRECT]] {
// CHECK-NEXT:      par.copy %[[S]], %[[CHOSEN]]
// CHECK-NEXT:      par.free %[[CHOSEN]]
// CHECK-NOT:     par.free
func.func @assigned(%n: i64, %A: !list, %S: !list) {
  %zero = arith.constant 0 : i64
  %t = par.alloc "" (%n, %n, %n, %n, %n) : !list
  %0 = par.forall (%n) reduce(%zero : i64) -> i64 attributes {eligible, kind = "scan"} {
  ^body(%p: i64, %before: i64):
    %a = par.element_at %A[%p] : !list
    %x = par.load %a : !par.ref<i64>
    %total = arith.addi %before, %x : i64
    %prefix = par.prefix %total : i64
    %place = par.element_at write %t[%p] : !list
    par.store %prefix, %place : !par.ref<i64>
    par.yield %total : i64
  } combine {
  ^combine(%a: i64, %b: i64):
    %both = arith.addi %a, %b : i64
    par.yield %both : i64
  }
  par.copy %S, %t : !list, !list
  par.free %t : !list
  return
}

// -----

!list = !par.array<1 x i64>

// The target's old elements are still wanted.
// CHECK-LABEL: @read_between(
// CHECK-NOT:     scf.if
// CHECK:         return
func.func @read_between(%n: i64, %S: !list) -> i64 {
  %t = par.alloc "" (%n, %n, %n, %n, %n) : !list
  %0 = par.forall (%n) reduce(%n : i64) -> i64 attributes {eligible, kind = "scan"} {
  ^body(%p: i64, %before: i64):
    %prefix = par.prefix %before : i64
    %place = par.element_at write %t[%p] : !list
    par.store %prefix, %place : !par.ref<i64>
    par.yield %before : i64
  } combine {
  ^combine(%a: i64, %b: i64):
    par.yield %a : i64
  }
  %s = par.element_at %S[%n] : !list
  %old = par.load %s : !par.ref<i64>
  par.copy %S, %t : !list, !list
  par.free %t : !list
  return %old : i64
}
