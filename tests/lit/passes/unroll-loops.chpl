// RUN: %outlined --unroll-loops --no-locations | FileCheck %s
// RUN: %outlined --unroll-loops --remarks | FileCheck %s --check-prefix=REMARK \
// RUN:   --implicit-check-not=unroll-loops:

// CHECK:         .body(
// CHECK-NOT:       scf.for
// CHECK-COUNT-3:   par.element %
// CHECK-NOT:       scf.for
// CHECK:         par.loop
config const width = 1;

proc main() {
  var A, B: [0..<200] int;
  // REMARK: :[[@LINE+1]]: unroll-loops: its short inner loops are written out
  forall i in 1..100 { var sum = 0; for k in -1..1 do sum += A[i + k]; B[i] = sum; }

  forall i in 1..100 { var sum = 0; for k in 0..99 do sum += A[i + k]; B[i] = sum; }
  forall i in 1..100 { var sum = 0; for k in -1..1 do for l in 1..width do sum += A[i + k]; B[i] = sum; }
}
