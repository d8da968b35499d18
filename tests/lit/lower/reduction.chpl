// A reduction of a promoted expression is one loop.
// RUN: belfry --emit=par --no-checks %s | FileCheck %s

// CHECK-LABEL: func.func private @dot_chpl
// CHECK-NOT:     {{par.alloc|par.forall}}
// CHECK:         %[[PRODUCT:[0-9]+]] = par.elemental
// CHECK:           arith.mulf
// CHECK-NOT:     par.alloc
// CHECK:         par.forall (%{{[0-9]+}}) reduce(%{{.+}} : f64) -> f64
// CHECK:           par.apply %[[PRODUCT]]
// CHECK:         } combine {
// CHECK-NOT:     {{par.alloc|par.forall}}
// CHECK:         return
proc dot(A: [] real, B: [] real) do return + reduce (A * B);

var A, B: [1..4] real;
dot(A, B);
