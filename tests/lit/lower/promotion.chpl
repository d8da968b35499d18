// A promoted statement is a chain of lazy values that one loop consumes, with no temporary array.
// RUN: belfry --emit=par --no-checks %s | FileCheck %s

// CHECK-LABEL: func.func private @triad_chpl
// CHECK-NOT:     {{par.alloc|par.forall}}
// CHECK:         %[[SCALE:[0-9]+]] = call @scale_chpl()
// CHECK-NOT:     {{par.alloc|par.forall}}
// CHECK:         %[[PRODUCT:[0-9]+]] = par.elemental
// CHECK-NOT:       call
// CHECK:           arith.mulf %[[SCALE]],
// CHECK-NOT:     {{par.alloc|par.forall}}
// CHECK:         %[[SUM:[0-9]+]] = par.elemental
// CHECK:           par.apply %[[PRODUCT]]
// CHECK:           arith.addf
// CHECK-NOT:     par.alloc
// CHECK:         par.forall
// CHECK:           %[[VALUE:[0-9]+]] = par.apply %[[SUM]]
// CHECK-NEXT:      %[[ELEMENT:[0-9]+]] = par.element_at write %arg0
// CHECK-NEXT:      par.store %[[VALUE]], %[[ELEMENT]]
// CHECK-NEXT:      par.yield
// CHECK-NEXT:    }
// CHECK-NEXT:    return
proc triad(ref A: [] real, B: [] real, C: [] real) {
  A = B + scale() * C;
}

proc scale() do return 3.0;

var A, B, C: [1..4] real;
triad(A, B, C);
