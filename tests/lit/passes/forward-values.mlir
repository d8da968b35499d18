// RUN: belfry-opt %s --forward-values --no-locations | FileCheck %s

!vector = !par.array<1 x f64>

par.global constant @n "n" : i64
func.func private @resize(!vector)
func.func private @k.body(%p: i64, %A: !vector) { return }
par.loop @k rank 1 body @k.body {eligible}

// A launch changes neither, and a call only the array.
// CHECK-LABEL: func.func @loads
// CHECK:         %[[N:.*]] = par.load {{.*}}<i64>
// CHECK-NEXT:    %[[A:.*]] = par.load
// CHECK-COUNT-2: par.launch @k(%[[N]]) captures(%[[A]] :
// CHECK:         %[[C:.*]] = par.load %arg0
// CHECK-NEXT:    par.launch @k(%[[N]]) captures(%[[C]] :
func.func @loads(%field: !par.ref<!vector>) {
  %global = par.global_ref @n : !par.ref<i64>
  %n = par.load %global : !par.ref<i64>
  %A = par.load %field : !par.ref<!vector>
  par.launch @k(%n) captures(%A : !vector)
  %B = par.load %field : !par.ref<!vector>
  par.launch @k(%n) captures(%B : !vector)
  func.call @resize(%A) : (!vector) -> ()
  %m = par.load %global : !par.ref<i64>
  %C = par.load %field : !par.ref<!vector>
  par.launch @k(%m) captures(%C : !vector)
  return
}

// A store late in a loop changes what its next trip loads.
// CHECK-LABEL: func.func @repeated
// CHECK:         scf.for
// CHECK-NEXT:      par.load
func.func @repeated(%field: !par.ref<!vector>, %other: !vector, %n: i64) {
  %A = par.load %field : !par.ref<!vector>
  scf.for %i = %n to %n step %n : i64 {
    %B = par.load %field : !par.ref<!vector>
    par.launch @k(%n) captures(%B : !vector)
    par.store %other, %field : !par.ref<!vector>
  }
  return
}

// CHECK-LABEL: func.func @dimensions
// CHECK:         par.launch @k(%arg1)
// CHECK:         par.dim "count"
func.func @dimensions(%one: i64, %n: i64) {
  %A = par.alloc "A" (%one, %one, %n, %one, %n) : !vector
  %given = par.dim "count" %A[0] : !vector
  par.launch @k(%given) captures(%A : !vector)
  %B = par.alloc "B" (%one, %one, %n, %one, %n) : !vector
  func.call @resize(%B) : (!vector) -> ()
  %changed = par.dim "count" %B[0] : !vector
  par.launch @k(%changed) captures(%B : !vector)
  return
}
