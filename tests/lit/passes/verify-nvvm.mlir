// RUN: belfry-opt --verify-nvvm %s --split-input-file --verify-diagnostics

func.func @on_the_host() { return }
gpu.module @kernels {
  llvm.func @k() {
    %x = nvvm.read.ptx.sreg.tid.x : i32
    // expected-error@+1 {{'arith.addi' is left in a kernel after the stage 'nvvm'}}
    %y = arith.addi %x, %x : i32
    llvm.return
  }
}
