// RUN: belfry-opt --verify-par %s --split-input-file --verify-diagnostics

func.func @marked(%n: i64) {
  par.forall (%n) attributes {eligible} { ^body(%p: i64): par.yield }
  return
}

// -----

func.func @lazy(%n: i64) {
  // expected-error@+1 {{'par.elemental' is left after the stage 'par'}}
  %e = par.elemental (%n) : !par.expr<1 x i64> { ^body(%p: i64): par.yield %p : i64 }
  return
}

// -----

func.func @unmarked(%n: i64) {
  // expected-error@+1 {{'par.forall' must either be eligible or have obstacles}}
  par.forall (%n) { ^body(%p: i64): par.yield }
  return
}

// -----

// expected-error@+1 {{'func.func' has not been inlined}}
func.func private @f() attributes {par.inline} { return }
