// RUN: belfry --fast --emit=gpu %s | FileCheck %s
// In two dimensions too, both loads start before the costly function.
// CHECK-LABEL:   gpu.func
// CHECK-COUNT-2:   par.load
// CHECK:           llvm.inline_asm
// CHECK-NEXT:      math.exp
config const n = 100;

on here.gpus[0] {
  var A, B, C: [1..n, 1..n] real;
  forall (i, j) in C.domain { const a = A[i, j], b = B[i, j]; C[i, j] = exp(a) * b; }
  writeln(C[1, 1]);
}
