// RUN: belfry-opt --verify-llvm %s --split-input-file --verify-diagnostics

llvm.func @f(%x: i64) {
  %y = llvm.add %x, %x : i64
  // expected-error@+1 {{'arith.addi' is left after the stage 'llvm'}}
  %z = arith.addi %x, %x : i64
  llvm.return
}
