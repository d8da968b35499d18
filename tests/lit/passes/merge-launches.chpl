// RUN: belfry --fast --gpu=cpu --report-gpu --detailed-errors %s -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK
// RUN: env CHPL_GPU=cpu %t --debugGpu 2>&1 | FileCheck %s

// REMARK: merge-launches:
on here.gpus[0] {
  var X: [1..1000] real = 1.0;
  var norm = 1.0, steps = 0;
  // The sum of the squares is 1000 / 4**steps.
  // CHECK:     merge-launches.chpl:{{1[3-5]}}: launch
  // CHECK-NOT: launch
  // CHECK:     steps 10
  while norm > 0.001 {
    forall x in X do x /= 2;
    norm = + reduce (X * X);
    steps += 1;
  }
  writeln("steps ", steps);
}
