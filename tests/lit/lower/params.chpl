// Params leave no trace: a dead branch, and what only it calls, is absent, and a param loop is unrolled.
// RUN: belfry --emit=par %s | FileCheck %s --implicit-check-not=traced
// RUN: belfry --emit=par -stracing %s | FileCheck %s --check-prefix=TRACING

config param tracing = false;

proc traced() { }
proc step(i: int) { }

// CHECK-LABEL: func.func private @run_chpl
// CHECK-NEXT:    %[[FIRST:.+]] = arith.constant 10 : i64
// CHECK-NEXT:    call @step_chpl(%[[FIRST]])
// CHECK-NEXT:    %[[SECOND:.+]] = arith.constant 20 : i64
// CHECK-NEXT:    call @step_chpl(%[[SECOND]])
// CHECK-NEXT:    return

// TRACING-LABEL: func.func private @run_chpl
// TRACING-NEXT:    call @traced_chpl()
proc run() {
  if tracing then traced();
  for param i in 1..2 do step(10 * i);
}

run();
