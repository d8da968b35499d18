// A parallel loop stays one operation, with all of its dimensions.
// RUN: belfry --emit=par --no-checks %s | FileCheck %s

// CHECK-LABEL: func.func private @cube_chpl
// CHECK:         par.forall (%{{[0-9]+}}, %{{[0-9]+}}, %{{[0-9]+}}) {
// CHECK-NOT:       {{scf.for|par.forall}}
// CHECK:           par.element write %arg0[%{{[0-9]+}}, %{{[0-9]+}}, %{{[0-9]+}}] : !par.array<3 x i64>
// CHECK-NOT:       {{scf.for|par.forall}}
// CHECK:         return
proc cube(ref A: [] int) {
  forall (i, j, k) in A.domain do A[i, j, k] = i + j + k;
}

var Cube: [1..2, 1..2, 1..2] int;
cube(Cube);
