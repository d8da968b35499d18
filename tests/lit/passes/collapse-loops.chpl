// RUN: %outlined --simplify-loops --collapse-loops --no-locations | FileCheck %s
// RUN: %outlined --simplify-loops --collapse-loops --remarks | FileCheck %s --check-prefix=REMARK \
// RUN:   --implicit-check-not=collapse-loops:

// CHECK:      .body(%[[ROW:[a-z0-9]+]]: i64, %[[COLUMN:[a-z0-9]+]]: i64,
// CHECK-NOT:    scf.for
// CHECK:        par.element write %{{.*}}[%[[ROW]], %[[COLUMN]]]
// CHECK:      par.loop @{{.*}} rank 2
proc main() {
  var A, B: [0..<20, 0..<90] int, X: [0..<20] int, total = 0;
  // REMARK-DAG: :[[@LINE+1]]: collapse-loops: the loop of line [[@LINE+1]] goes to threads too
  forall i in 0..<20 do forall j in 0..<90 do A[i, j] = 1;
  // REMARK-DAG: :[[@LINE+1]]: collapse-loops: the loop of line [[@LINE+1]] goes
  forall i in 0..<20 { const x = X[i]; for j in 1..<90 do A[i, j] += x * B[i, j - 1]; }
  // REMARK-DAG: :[[@LINE+1]]: collapse-loops: the loop of line [[@LINE+1]] goes
  forall i in 0..<20 with (+ reduce total) do for j in 0..<90 do total += A[i, j];
  // REMARK-DAG: :[[@LINE+1]]: collapse-loops: the loop of line [[@LINE+1]] goes
  forall i in 0..<20 do A[i, ..] = 2 * B[i, ..];

  // REMARK-DAG: :[[@LINE+1]]: {{.*}}collapse-loops: {{.*}}may share an element of 'A'
  forall i in 0..<20 do for j in 1..<90 do A[i, j] += A[i, j - 1];
  // REMARK-DAG: :[[@LINE+1]]: {{.*}}collapse-loops: {{.*}}may share an element of 'X'
  forall i in 0..<20 do for j in 0..<90 do X[i] += A[i, j];
  // REMARK-DAG: :[[@LINE+1]]: {{.*}}collapse-loops: {{.*}}may share an element of 'A'
  forall i in 0..<20 { const pivot = A[i, 0]; forall j in 0..<90 do A[i, j] -= pivot; }
  // REMARK-DAG: :[[@LINE+1]]: {{.*}}collapse-loops: {{.*}}passes a value from trip to trip
  forall i in 0..<20 { var sum = 0; for j in 0..<90 { sum += A[i, j]; B[i, j] = sum; } }
  // REMARK-DAG: :[[@LINE+1]]: {{.*}}collapse-loops: {{.*}}does more than run its inner loop
  forall i in 0..<20 { X[i] += 1; forall j in 0..<90 do A[i, j] = 2; }
  // REMARK-DAG: :[[@LINE+1]]: {{.*}}collapse-loops: {{.*}}bounds depend on the iteration
  forall i in 0..<20 do forall j in 0..i do A[i, j] = 3;
  writeln(total);
}
