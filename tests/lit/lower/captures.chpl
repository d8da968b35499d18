// A parallel loop takes an outer scalar's value before it starts, and a `ref` intent's address.
// RUN: belfry --emit=par --no-checks %s | FileCheck %s

// CHECK-LABEL: func.func private @find_chpl
// CHECK:         %[[WANTED:[0-9]+]] = par.variable "wanted"
// CHECK:         %[[FOUND:[0-9]+]] = par.variable "found"
// CHECK:         par.store %{{.+}}, %[[WANTED]]
// CHECK:         %[[VALUE:[0-9]+]] = par.load %[[WANTED]]
// CHECK:         par.forall
// CHECK-NOT:       par.load %[[WANTED]] :
// CHECK:           arith.cmpf oeq, %{{[0-9]+}}, %[[VALUE]]
// CHECK:           par.store %{{[0-9]+}}, %[[FOUND]]
// CHECK:           par.yield
proc find(A: [] real) {
  var wanted = 1.0, found = 0;
  wanted *= 2;
  forall i in A.domain with (ref found) do
    if A[i] == wanted then found = i;
  return found;
}

var A: [1..4] real;
find(A);
