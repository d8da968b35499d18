// DEFINE: %{target} = par.gpu_architectures = ["sm_52", "sm_62", "sm_75", "sm_90a", "sm_120"]
// DEFINE: %{build} = sed 's/TARGET/%{target}/' %S/Inputs/arithmetic.mlir \
// DEFINE:   | belfry-opt --through=nvvm | belfry-opt --build-fatbin --no-locations
// RUN: %{build} | FileCheck %s --implicit-check-not=gpu.module
// A fatbin starts with 0xBA55ED50.
// CHECK: par.fatbin = "P\EDU\BA

// Without kernels there is none.
// RUN: belfry-opt %s --build-fatbin | FileCheck %s --check-prefix=NONE
// NONE-NOT: par.fatbin

// RUN: sed 's/TARGET/par.gpu_architectures = ["sm_1"]/' %S/Inputs/arithmetic.mlir \
// RUN:   | not belfry-opt --through=nvvm --build-fatbin 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: unknown GPU architecture 'sm_1'
