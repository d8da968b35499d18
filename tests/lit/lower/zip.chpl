// The iterands of a zip share the loop's position. Only their sizes are checked, before the loop.
// RUN: belfry --emit=par %s | FileCheck %s

// CHECK-LABEL: func.func private @copy_chpl
// CHECK:         par.check
// CHECK:         par.forall (%{{[0-9]+}}) {
// CHECK-NEXT:    ^bb0(%[[POSITION:[a-z0-9]+]]: i64
// CHECK-NOT:       par.check
// CHECK:           par.element_at %arg1[%[[POSITION]]]
// CHECK-NOT:       par.check
// CHECK:           par.element_at write %arg0[%[[POSITION]]]
// CHECK-NOT:       par.check
// CHECK:           par.yield
proc copy(ref A: [] real, B: [] real) {
  forall (a, b) in zip(A, B) do a = b;
}

var A: [1..4] real, B: [0..3] real;
copy(A, B);
