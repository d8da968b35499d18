// RUN: belfry-opt --verify-outline %s --split-input-file --verify-diagnostics

func.func @eligible(%n: i64) {
  // expected-error@+1 {{'par.forall' is eligible, but not outlined}}
  par.forall (%n) attributes {eligible} { ^body(%p: i64): par.yield }
  return
}

// -----

par.global @g "g" : i64
func.func @on_the_host() {
  %g = par.global_ref @g : !par.ref<i64>
  return
}
func.func @body(%p: i64) attributes {par.holds_headers} {
  // expected-error@+1 {{'par.global_ref' is left in an eligible loop}}
  %g = par.global_ref @g : !par.ref<i64>
  return
}

// -----

func.func @body(%p: i64) attributes {par.holds_headers} {
  %on_stack = par.alloc "A" (%p, %p, %p, %p, %p) {capacity = 4} : !par.array<1 x f64>
  // expected-error@+1 {{'par.alloc' is left in an eligible loop}}
  %on_heap = par.alloc "B" (%p, %p, %p, %p, %p) : !par.array<1 x f64>
  return
}

// -----

func.func private @body(%p: i64) { return }
par.loop @l rank 1 body @body
func.func @twice(%n: i64) {
  par.launch @l(%n)
  // expected-error@+1 {{'par.launch' runs a loop that another launch runs}}
  par.launch @l(%n)
  return
}
