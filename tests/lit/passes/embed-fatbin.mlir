// RUN: belfry-opt %s --embed-fatbin --no-locations | FileCheck %s --implicit-check-not=par.fatbin
// RUN: belfry-opt %s --embed-fatbin --emit=llvm | FileCheck %s --check-prefix=LLVM
// RUN: echo | belfry-opt --embed-fatbin | FileCheck %s --check-prefix=NONE

// CHECK: llvm.mlir.global external constant @chpl_gpuBinary("a\00\\n\FF\00") {{.*}}alignment = 8
// LLVM: @chpl_gpuBinary = constant [6 x i8] c"a\00\\n\FF\00", align 8
// LLVM: @chpl_gpuBinarySize = constant i64 6
// NONE-NOT: chpl_gpuBinary
module attributes {par.fatbin = "a\00\\n\FF\00"} {
}
