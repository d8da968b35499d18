// RUN: %outlined --interchange-loops --no-locations | FileCheck %s
// RUN: %outlined --interchange-loops --remarks | FileCheck %s --check-prefix=REMARK \
// RUN:   --implicit-check-not=interchange-loops:

// CHECK:      .body(%[[ROW:[a-z0-9]+]]: i64, %[[COLUMN:[a-z0-9]+]]: i64,
// CHECK:        par.element write %{{.*}}[%[[ROW]], %[[COLUMN]]]
// CHECK:      par.launch @{{.*}}(%c20_i64, %c10_i64)
proc main() {
  var A, B: [0..<20, 0..<20] int, X: [0..<20] int;
  // REMARK: :[[@LINE+1]]: interchange-loops: its dimensions run in the order [1, 0]
  forall (j, i) in {0..<10, 0..<20} do A[i, j] = 1;

  forall (i, j) in A.domain do A[i, j] = X[i] + X[i] * X[19 - i];
  forall (i, j) in A.domain do B[j, i] = A[i, j];
  forall (j, i) in A.domain do writeln(A[i, j]);
}
