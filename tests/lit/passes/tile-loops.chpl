// RUN: %outlined --convert-par-to-gpu --no-locations | FileCheck %s
// RUN: %outlined --convert-par-to-gpu --remarks | FileCheck %s --check-prefix=REMARK
// RUN: belfry --fast --disable=tile-loops --emit=gpu %s | FileCheck %s --check-prefix=OFF
// OFF-NOT: par.block_memory
config const n = 10;

// CHECK:         par.loop {{.*}}mapping = "turned"{{.*}}width = 32
// CHECK-NOT:     "turned"
// CHECK-LABEL: gpu.func
// CHECK:         par.block_memory 1056
// CHECK-COUNT-4: par.load
// CHECK-COUNT-4: par.store
// CHECK-NEXT:    gpu.barrier
// CHECK-COUNT-4: par.load
// CHECK-COUNT-4: par.store
// CHECK-NEXT:  } else {
proc main() {
  const Grid = {1..n, 1..n};
  var A, B: [Grid] real;
  forall (i, j) in Grid do B[j, i] = A[i, j];
  // REMARK: :[[@LINE+1]]: no tile-loops: an access is atomic, conditional or in an inner loop
  forall (i, j) in Grid do if i < j then A[j, i] = A[i, j];
  // REMARK: :[[@LINE+1]]: no tile-loops: an access must follow one of its stores
  forall (i, j) in Grid { B[j, i] = 1; A[i, j] = B[j, i]; }
  // REMARK: :[[@LINE+1]]: no tile-loops: an access must follow one of its stores
  forall (i, j) in Grid { B[j, i] = 1; A[i, j] = 2; }
  // REMARK: :[[@LINE+1]]: no tile-loops: it reduces
  writeln(+ reduce [(i, j) in Grid] A[i, j] * B[j, i]);
  // REMARK: :[[@LINE+1]]: no tile-loops: no access walks down a column
  forall (i, j) in Grid do A[i, j] = B[i, j];
  // REMARK: :[[@LINE+1]]: no tile-loops: it has one dimension
  forall i in 1..n do A[i, 1] = B[1, i];
}
