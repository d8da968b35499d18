// Failed checks stop the program with their line, in emulated kernels and on the host.
// RUN: belfry-opt %s --through=llvm --emit=executable -o %t
// RUN: env CHPL_GPU=cpu not %t 2>&1 | FileCheck %s --check-prefix=BOUNDS
// RUN: sed '/par.check_bounds/d' %s | belfry-opt --through=llvm --emit=executable -o %t
// RUN: env CHPL_GPU=cpu not %t 2>&1 | FileCheck %s --check-prefix=MESSAGE
// RUN: sed '/par.check/d' %s | belfry-opt --through=llvm --emit=executable -o %t
// RUN: env CHPL_GPU=cpu not %t 2>&1 | FileCheck %s --check-prefix=HOST

// BOUNDS: a.chpl:3: error: halt reached - array index out of bounds
// BOUNDS-NEXT: note: index was 4 but array bounds are 1..9 by 2
// MESSAGE: a.chpl:4: error: 0 is not 4
// HOST: a.chpl:9: error: assertOnGpu() failed

func.func @chpl_program() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c4 = arith.constant 4 : i64
  %c5 = arith.constant 5 : i64
  %c9 = arith.constant 9 : i64
  par.on %c0, %c0 {
    %A = par.alloc "A" (%c1, %c2, %c5, %c1, %c9) : !par.array<1 x f64, strided>
    par.forall (%c1) {
    ^body(%p: i64):
      par.assert_on_gpu
      %same = arith.cmpi eq, %p, %c4 : i64
      par.check_bounds %A[%c9] : !par.array<1 x f64, strided> loc("a.chpl":2:1)
      par.check_bounds %A[%c4] : !par.array<1 x f64, strided> loc("a.chpl":3:1)
      par.check %same, "{} is not {}" (%p, %c4) loc(callsite("$BELFRY/Lib.chpl":1:1 at "a.chpl":4:1))
      par.yield
    }
    par.yield
  }
  par.forall (%c1) {
  ^body(%p: i64):
    par.assert_on_gpu loc("a.chpl":9:1)
    par.yield
  }
  return
}
