// RUN: %outlined --convert-par-to-gpu --no-locations | FileCheck %s
// RUN: %outlined --convert-par-to-gpu --remarks | FileCheck %s --check-prefix=REMARK
config const n = 10;

// CHECK-LABEL:   gpu.func @{{.*}}line_13_(
// CHECK:           scf.for unsigned
// CHECK-NOT:         scf.for
// CHECK-COUNT-4:     arith.mulf
// CHECK-COUNT-4:   par.element write
proc main() {
  var A, B, C: [1..n, 1..n] real, Bytes: [1..n] uint(8);
  // REMARK: :[[@LINE+1]]: coarsen-threads: a thread takes 4 iterations at once
  forall (i, j) in C.domain { var s = 0.0; for k in 1..n do s += A[i, k] * B[k, j]; C[i, j] = s; }
  // REMARK: :[[@LINE+1]]: no coarsen-threads: it has an inner loop
  forall (i, j) in C.domain { var s = 0.0; for k in 1..i do s += A[i, k] * B[k, j]; C[i, j] = s; }
  // REMARK: :[[@LINE+1]]: no coarsen-threads: it has an inner loop
  forall (i, j) in C.domain { var s = 0.0; for k in 1..n do s += A[i, j] * k; C[i, j] = s; }
  // REMARK: :[[@LINE+1]]: coarsen-threads: a thread takes 8 iterations at once
  Bytes += 1;
}
