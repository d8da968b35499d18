// RUN: belfry-opt %s --simplify-par --no-locations | FileCheck %s

!pair = tuple<i64, i64>
func.func private @change(!par.ref<i64>)

// CHECK-LABEL: @fields(
// CHECK-NEXT: cf.br
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: return %arg1, %arg0
func.func @fields(%a: i64, %b: i64) -> (i64, i64) {
  %x = par.variable : !par.ref<!pair>
  %both = par.tuple(%b, %b) : !pair
  par.store %both, %x : !par.ref<!pair>
  %second = par.field %x[1] : !par.ref<!pair> -> !par.ref<i64>
  %before = par.load %second : !par.ref<i64>
  par.store %a, %second : !par.ref<i64>
  cf.br ^next
^next:
  %whole = par.load %x : !par.ref<!pair>
  %after = par.extract %whole[1] : !pair -> i64
  return %before, %after : i64, i64
}

// CHECK-LABEL: @known_dimensions(
// CHECK-NEXT: arith.constant 1
// CHECK-NEXT: arith.constant 1
// CHECK-NEXT: par.dim "pitch" %arg0[0]
// CHECK-NEXT: par.dim "step" %arg1[0]
func.func @known_dimensions(%A: !par.array<2 x f64>, %S: !par.array<1 x f64, strided>) -> (i64, i64, i64, i64) {
  %0 = par.dim "step" %A[0] : !par.array<2 x f64>
  %1 = par.dim "pitch" %A[1] : !par.array<2 x f64>
  %2 = par.dim "pitch" %A[0] : !par.array<2 x f64>
  %3 = par.dim "step" %S[0] : !par.array<1 x f64, strided>
  return %0, %1, %2, %3 : i64, i64, i64, i64
}

// CHECK-LABEL: @constant_component(
// CHECK-NEXT: par.field %arg0[1]
func.func @constant_component(%x: !par.ref<!pair>) -> !par.ref<i64> {
  %c1 = arith.constant 1 : i64
  %0 = par.component %x[%c1] : !par.ref<!pair> -> !par.ref<i64>
  return %0 : !par.ref<i64>
}

// CHECK-LABEL: @conditional_store(
// CHECK: par.load
func.func @conditional_store(%c: i1, %a: i64, %b: i64) -> i64 {
  %x = par.variable : !par.ref<i64>
  par.store %a, %x : !par.ref<i64>
  scf.if %c {
    par.store %b, %x : !par.ref<i64>
  }
  %0 = par.load %x : !par.ref<i64>
  return %0 : i64
}

// CHECK-LABEL: @escapes(
// CHECK: par.load
func.func @escapes(%a: i64) -> i64 {
  %x = par.variable : !par.ref<i64>
  par.store %a, %x : !par.ref<i64>
  func.call @change(%x) : (!par.ref<i64>) -> ()
  %0 = par.load %x : !par.ref<i64>
  return %0 : i64
}

// CHECK-LABEL: @read_lazily(
// CHECK: par.load
func.func @read_lazily(%a: i64, %b: i64) -> i64 {
  %x = par.variable : !par.ref<i64>
  par.store %a, %x : !par.ref<i64>
  %e = par.elemental (%a) : !par.expr<1 x i64> {
  ^body(%p: i64):
    %0 = par.load %x : !par.ref<i64>
    par.yield %0 : i64
  }
  par.store %b, %x : !par.ref<i64>
  %1 = par.apply %e[%a] : !par.expr<1 x i64>
  return %1 : i64
}
