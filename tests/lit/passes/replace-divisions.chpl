// RUN: %outlined --replace-divisions --no-locations | FileCheck %s
// RUN: %outlined --replace-divisions --remarks | FileCheck %s --check-prefix=REMARK \
// RUN:   --implicit-check-not=replace-divisions:

// CHECK:     line_14_.body(
// CHECK-NOT:   arith.{{div|rem}}
// CHECK:     line_14_dividing.body(
// CHECK:       arith.divsi
config const n = 10;

proc main() {
  var A: [0..<n, 0..<n] int, X: [0..<n] int;
  // REMARK: :[[@LINE+1]]: replace-divisions: it multiplies instead of dividing its indices
  forall i in 0..<n do X[i] = A[(i + 1) % n, (i - 1) / n];

  forall k in 0..<n * n do A[k / n, k % n] = 1;
  forall i in 0..<n do X[i] = i % 7 + (i + 1) % 7;
  forall i in 0..<n do X[i] = X[i] % n + A[i, i] % n;
  forall i in 0..<n do X[i] = n / (i + 1) + 2 * n / (i + 1);
}
