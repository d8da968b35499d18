// A serial loop over a host array reads the header once, so it vectorises although it stores i64s.
// RUN: belfry-opt %s --through=llvm --emit=llvm | FileCheck %s

// CHECK: store <{{[0-9]+}} x i64>
module attributes {par.fast} {
  func.func @fill(%A: !par.array<1 x i64>, %n: i64) {
    %c0 = arith.constant 0 : i64
    %c1 = arith.constant 1 : i64
    scf.for unsigned %i = %c0 to %n step %c1 : i64 {
      %a = par.element write %A[%i] : !par.array<1 x i64>
      par.store %i, %a : !par.ref<i64>
    }
    return
  }
}
