// RUN: belfry-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: !par.ref<tuple<i64>>) {
  // expected-error@+1 {{refers to that part of a tuple}}
  %0 = par.field %x[1] : !par.ref<tuple<i64>> -> !par.ref<i64>
  return
}

// -----

func.func @f(%x: !par.ref<tuple<i64, f64>>, %i: i64) {
  // expected-error@+1 {{every part has the result's type}}
  %0 = par.component %x[%i] : !par.ref<tuple<i64, f64>> -> !par.ref<i64>
  return
}

// -----

func.func @f(%x: tuple<i64>) {
  // expected-error@+1 {{the result is that part of the tuple}}
  %0 = par.extract %x[0] : tuple<i64> -> f64
  return
}

// -----

func.func @f(%x: !par.ref<i64>, %y: f64) {
  // expected-error@+1 {{the value has the element type}}
  "par.store"(%y, %x) : (f64, !par.ref<i64>) -> ()
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{anything but a reference}}
  %0 = par.zero : !par.ref<i64>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{must name a par.global of type 'i64'}}
  %0 = par.global_ref @missing : !par.ref<i64>
  return
}

// -----

func.func @f(%n: i64) {
  // expected-error@+1 {{it has 5 of 'bounds' for each dimension}}
  %0 = par.alloc "A" (%n) : !par.array<1 x f64>
  return
}

// -----

func.func @f(%A: !par.array<1 x f64>, %n: i64) {
  // expected-error@+1 {{the element types are the same}}
  %0 = par.view %A[%n] (%n, %n, %n, %n, %n, %n) : !par.array<1 x f64> -> !par.array<1 x i64>
  return
}

// -----

func.func @f(%A: !par.array<1 x f64>) {
  // expected-error@+1 {{the array has that dimension}}
  %0 = par.dim "count" %A[1] : !par.array<1 x f64>
  return
}

// -----

func.func @f(%A: !par.array<1 x f64>) {
  // expected-error@+1 {{one of first, step, count, low, high, pitch}}
  %0 = par.dim "size" %A[0] : !par.array<1 x f64>
  return
}

// -----

func.func @f(%A: !par.array<1 x f64>, %i: i64) {
  // expected-error@+1 {{it has 1 of 'indices' for each dimension}}
  %0 = par.element %A[%i, %i] : !par.array<1 x f64>
  return
}

// -----

func.func @f(%A: !par.array<1 x f64>, %B: !par.array<2 x f64>) {
  // expected-error@+1 {{the ranks and element types are the same}}
  par.copy %A, %B : !par.array<1 x f64>, !par.array<2 x f64>
  return
}

// -----

func.func @f(%ok: i1) {
  // expected-error@+1 {{it has a value for each}}
  par.check %ok, "size {}"
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{must have 1 to 8 extents}}
  par.forall () { par.yield }
  return
}

// -----

func.func @f(%n: i64) {
  // expected-error@+1 {{expects a region that takes ('i64')}}
  par.forall (%n) { par.yield }
  return
}

// -----

func.func @f(%n: i64) {
  // expected-error@+1 {{must yield ()}}
  par.forall (%n) { ^body(%p: i64): par.yield %p : i64 }
  return
}

// -----

func.func @f(%n: i64) {
  // expected-error@+1 {{expects a region that takes ('i64', 'i64')}}
  %0 = par.forall (%n) reduce(%n : i64) -> i64 { ^body(%p: i64, %a: i64): par.yield %a : i64 }
  return
}

// -----

func.func @f(%n: i64) {
  // expected-error@+1 {{may only be used by par.apply}}
  %e = par.elemental (%n) : !par.expr<1 x i64> { ^body(%p: i64): par.yield %p : i64 }
  %0 = par.tuple(%e) : tuple<!par.expr<1 x i64>>
  return
}

// -----

func.func @f(%n: i64) {
  // expected-error@+1 {{must name a par.loop of rank 1}}
  par.launch @missing(%n)
  return
}

// -----

func.func @f(%n: i64) {
  // expected-error@+1 {{expects a region that takes ('i64')}}
  par.forall (%n) { ^body(%p: i64, %own: !par.ref<i64>): par.yield }
  return
}

// -----

func.func @f(%n: i64) {
  // expected-error@+1 {{has a deinit but no init}}
  par.forall (%n) { ^body(%p: i64): par.yield } deinit { par.yield }
  return
}

// -----

func.func @f(%n: i64) {
  // expected-error@+1 {{must take each private variable by reference, not as 'i64'}}
  par.forall (%n) init { par.yield %n : i64 } body { ^body(%p: i64, %own: i64): par.yield }
  return
}

// -----

func.func @f(%n: i64) {
  par.forall (%n) init {
    // expected-error@+1 {{must yield ('f64')}}
    par.yield %n : i64
  } body { ^body(%p: i64, %own: !par.ref<f64>): par.yield }
  return
}

// -----

func.func @f(%n: i64) {
  // expected-error@+1 {{expects a region that takes ()}}
  par.forall (%n) init { ^init(%x: i64): par.yield } body { ^body(%p: i64): par.yield }
  return
}

// -----

func.func @f(%n: i64) {
  // expected-error@+1 {{expects a region that takes ('!par.ref<i64>')}}
  par.forall (%n) init { par.yield %n : i64 } body {
  ^body(%p: i64, %own: !par.ref<i64>):
    par.yield
  } deinit { par.yield }
  return
}

// -----

func.func @f(%n: i64) {
  par.forall (%n) init { par.yield } body { ^body(%p: i64): par.yield } deinit {
    // expected-error@+1 {{must yield ()}}
    par.yield %n : i64
  }
  return
}

// -----

func.func @f(%n: i64) {
  // expected-error@+1 {{cannot have an init in a scan}}
  par.forall (%n) attributes {kind = "scan"} init { par.yield } body { ^body(%p: i64): par.yield }
  return
}

// -----

func.func @f(%n: i64) {
  par.forall (%n) {
  ^body(%p: i64):
    // expected-error@+1 {{must be at the top level of a loop's function}}
    par.iteration { par.yield }
    par.yield
  }
  return
}
