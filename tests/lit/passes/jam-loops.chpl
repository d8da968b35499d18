// RUN: %outlined --generate-host-loops --no-locations | FileCheck %s
// RUN: %outlined --generate-host-loops --remarks | FileCheck %s --check-prefix=REMARK \
// RUN:   --implicit-check-not=jam-loops:
config const n = 10;

// CHECK-LABEL:   func.func private @{{.*}}.host
// CHECK:           scf.for
// CHECK:             scf.for
// CHECK-NOT:           scf.for
// CHECK-COUNT-8:       arith.mulf
// CHECK:             }
// CHECK-COUNT-8:     par.element write
proc main() {
  var X, Y: [1..n] real, M: [1..n, 1..n] real;
  // REMARK: :[[@LINE+1]]: jam-loops: on the host, 8 iterations share their inner loop
  forall i in 1..n { var sum = 0.0; for j in 1..n do sum += M[i, j] * X[j]; Y[i] = sum; }
  // REMARK: :[[@LINE+1]]: no jam-loops: its inner loop's bounds depend on the iteration
  forall i in 1..n { var sum = 0.0; for j in 1..i do sum += M[i, j] * X[j]; Y[i] = sum; }
  forall i in 1..n do for j in 1..n do M[i, j] *= X[j];
}
