// RUN: belfry-opt %s --limit-registers --no-locations | FileCheck %s
// RUN: belfry-opt %s --limit-registers --emit=ptx | FileCheck %s --check-prefix=PTX
// RUN: sed 's/{par.gpu_max_registers = 40}/{}/' %s | belfry-opt --limit-registers \
// RUN:   | FileCheck %s --check-prefix=NONE

// PTX:      .entry kernel
// PTX-NEXT: .maxnreg 40
// NONE-NOT: maxnreg
module attributes {par.gpu_max_registers = 40} {
  gpu.module @kernels {
    // CHECK: @kernel() attributes {nvvm.kernel, nvvm.maxnreg = 40 : i32}
    llvm.func @kernel() attributes {nvvm.kernel} { llvm.return }
    // CHECK: @callee() {
    llvm.func @callee() { llvm.return }
  }
}
