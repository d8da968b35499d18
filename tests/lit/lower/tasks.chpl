// RUN: belfry --emit=par %s | FileCheck %s

// A task is a function, which takes a copy of a scalar and the address of what it shares.
proc work(n: int) {
  var total = 0;
  coforall i in 1..3 with (ref total) do total = n;
}
work(2);

// CHECK-LABEL: func.func private @work_chpl(
// CHECK:         scf.for
// CHECK:           par.function_address @start_task_chpl
// CHECK:           call @chpl_startTask_chpl(
// CHECK:         call @chpl_destroy
// CHECK:       func.func private @task_chpl(%[[TOTAL:.*]]: !par.ref<i64> {{.*}}, %[[N:.*]]: i64
// CHECK-NEXT:    par.store %[[N]], %[[TOTAL]]
