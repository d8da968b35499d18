// RUN: %outlined --batch-launches | FileCheck %s

config const n = 10;

proc step(ref A, B) { forall i in 2..n do A[i] = B[i - 1]; }

// CHECK-LABEL: func.func private @steps_chpl
// CHECK:         call @belfry_batch_begin
// CHECK-NEXT:    scf.for
// CHECK-NOT:     belfry_batch_begin
// CHECK:         call @belfry_batch_end
proc steps(ref A, ref B) {
  for outer in 1..n {
    for 1..n { step(A, B); step(B, A); }
    if outer % 5 == 0 then writeln(+ reduce A);
  }
}

// CHECK-LABEL: func.func private @declined_chpl
// CHECK-NOT:     call @belfry_batch_begin
proc declined(ref A, ref B) {
  while (+ reduce A) > 0 do step(A, B);
  var work = 0;
  for 1..n {
    step(A, B);
    for i in 1..n do work += i * work;
  }
  return work;
}

var A, B: [1..n] int;
steps(A, B);
declined(A, B);
