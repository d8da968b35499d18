// A scan of a promoted expression is one kernel, with no temporary and no fence.
// RUN: belfry --gpu=cpu %s -o %t && env CHPL_GPU=cpu %t --debugGpu 2>&1 | FileCheck %s
// RUN: belfry --fast --gpu-arch=sm_90 --emit=ptx %s | FileCheck %s --check-prefix=PTX \
// RUN:   --implicit-check-not=fence --implicit-check-not=.local

on here.gpus[0] {
  var A, Sums: [1..100_000] int;
  // CHECK-COUNT-2: scan.chpl:7: allocate
  // CHECK-NOT: {{allocate ...... bytes|copy|launch}}
  // CHECK: scan.chpl:[[@LINE+4]]: launch on GPU 0, grid [19, 1, 1], block [256, 1, 1]
  // CHECK-NOT: {{allocate|copy|launch}}
  // PTX: .maxntid 256
  // PTX-COUNT-21: ld.global.nc.b64
  Sums = + scan (2 * A + 1);
}
