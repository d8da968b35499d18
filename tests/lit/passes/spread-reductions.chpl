// RUN: %outlined --spread-reductions --convert-par-to-gpu --no-locations | FileCheck %s
// RUN: %outlined --spread-reductions --remarks | FileCheck %s --check-prefix=REMARK \
// RUN:   --implicit-check-not=spread-reductions:

// CHECK: par.loop @[[KERNEL:[a-z_0-9]+teams]] rank 1 {{.*}}mapping = "teams"
// CHECK: gpu.func @[[KERNEL]](
// CHECK:   par.shuffle
proc main() {
  var A: [0..<20, 0..<500] real, X: [0..<20] real;
  // REMARK: :[[@LINE+1]]: spread-reductions: a team of threads shares the loop of line [[@LINE+1]]
  forall i in 0..<20 do X[i] = + reduce [j in 0..<500] A[i, j];
  // REMARK: :[[@LINE+1]]: spread-reductions: a team of threads shares the loop of line [[@LINE+1]]
  forall i in 0..<20 { A[i, 0] += 1; X[i] = + reduce [j in 0..<500] A[i, j]; }

  // A short reduction, and a sum whose order the program gives.
  forall i in 0..<20 do X[i] = + reduce [j in 0..<8] A[i, j];
  forall i in 0..<20 { var sum = 0.0; for j in 0..<500 do sum += A[i, j]; X[i] = sum; }
}
