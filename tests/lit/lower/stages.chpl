// Each stage that `--emit` prints as MLIR reads back into the pass driver.
// RUN: belfry --emit=par %s | belfry-opt - | FileCheck %s --check-prefix=PAR
// RUN: belfry --emit=gpu %s | belfry-opt - | FileCheck %s --check-prefix=GPU
// RUN: belfry --emit=nvvm --gpu=nvidia %s | belfry-opt - | FileCheck %s --check-prefix=NVVM

// PAR:      par.on
// PAR:      par.forall
// GPU-DAG:  par.launch
// GPU-DAG:  gpu.func {{.*}} kernel
// NVVM:     gpu.module
// NVVM-NOT: gpu.func
// NVVM:     nvvm.read.ptx.sreg.tid.x
on here.gpus[0] {
  var A: [1..8] real;
  forall i in A.domain do A[i] = sqrt(i);
  writeln(+ reduce A);
}
