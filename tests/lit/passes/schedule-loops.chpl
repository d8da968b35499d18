// RUN: belfry --fast --gpu-arch=sm_90 --report-gpu --detailed-errors %s -o %t \
// RUN:   | FileCheck %s --check-prefix=REMARK
// RUN: belfry --fast --gpu-arch=sm_90 --emit=gpu %s | FileCheck %s
// RUN: belfry --fast --gpu-arch=sm_90 --emit=ptx %s | FileCheck %s --check-prefix=PTX

// CHECK-DAG: mapping = "tensor_product"
// CHECK-DAG: mapping = "product"
// CHECK-DAG: mapping = "holding_teams"
// CHECK-DAG: mapping = "staged"
// CHECK-DAG: mapping = "records"
// PTX: mma.sync.aligned.{{.*}}.f64
config const n = 100, radius = 2;

on here.gpus[0] {
  const Square = {0..<n, 0..<n};
  var A, B, C: [Square] real, Near, Far: [Square] int(32), Weights: [-radius..radius] real;

  // REMARK: tile-products:
  forall (i, j) in Square { var s = 0.0; for k in 0..<n do s += A[i, k] * B[k, j]; C[i, j] = s; }
  // REMARK: tile-products:
  forall (i, j) in Square do Far[i, j] = min reduce [k in 0..<n] Near[i, k] + Near[k, j];
  // REMARK: spread-reductions: a team of threads shares
  forall i in 0..<n {
    const total = + reduce A[i, ..];
    for j in 0..<n do B[i, j] = A[i, j] / total;
  }
  // REMARK: stage-loops:
  forall i in 0..<n do for j in 1..<n do A[i, j] += A[i, j - 1] / 2;
  // REMARK: specialize-windows:
  forall (i, j) in Square.expand(-radius) {
    var s = 0.0;
    for d in -radius..radius do s += Weights[d] * A[i + d, j];
    B[i, j] = s;
  }

  var From, To: [0..<n] 9*real;
  // REMARK: tile-loops: a warp moves its long elements side by side
  forall i in 0..<n do for q in 0..<9 do To[i][q] = From[i][8 - q];
  writeln(C[0, 0], Far[0, 0], B[0, 0], To[0]);
}
