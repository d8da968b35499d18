// RUN: belfry --fast --gpu-arch=sm_90 --emit=ptx %s | FileCheck %s --implicit-check-not=.local
const weights = (0.25, 0.5, 0.125);

on here.gpus[0] {
  var A, B: [0..<100] real;
  // The tuple's elements are operands, and the loop over it is gone.
  // CHECK-DAG: 0d3FD0000000000000
  // CHECK-DAG: 0d3FE0000000000000
  // CHECK-DAG: 0d3FC0000000000000
  forall i in 0..<98 do for d in 0..<3 do B[i] += weights[d] * A[i + d];
  writeln(B[0]);
}
