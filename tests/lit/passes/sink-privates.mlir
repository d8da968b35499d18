// RUN: belfry-opt --sink-privates --no-locations %s | FileCheck %s

!cell = !par.ref<i64>
!pair = tuple<i64, i64>
func.func private @use(i64)
func.func private @change(!cell)

// One variable is only read, and the other is stored first.
// CHECK-LABEL: @scratch(
// CHECK-SAME:  %[[N:.*]]: i64
// CHECK:       par.forall (%[[N]]) {
// CHECK-NEXT:  ^bb0(%[[P:[a-z0-9]*]]: i64):
// CHECK-NEXT:    arith.addi %[[N]], %[[P]]
func.func @scratch(%n: i64) {
  par.forall (%n) init { par.yield %n, %n : i64, i64 } body {
  ^body(%p: i64, %copy: !cell, %t: !cell):
    par.store %p, %t : !cell
    %x = par.load %copy : !cell
    %y = par.load %t : !cell
    %z = arith.addi %x, %y : i64
    func.call @use(%z) : (i64) -> ()
    par.yield
  } deinit { ^deinit(%copy: !cell, %t: !cell): par.yield }
  return
}

// The field that is stored is stored before the whole is read.
// CHECK-LABEL: @by_field(
// CHECK-NOT:   init
func.func @by_field(%n: i64, %first: !pair, %out: !par.ref<!pair>) {
  par.forall (%n) init { par.yield %first : !pair } body {
  ^body(%p: i64, %t: !par.ref<!pair>):
    %x = par.field %t[0] : !par.ref<!pair> -> !cell
    par.store %p, %x : !cell
    %whole = par.load %t : !par.ref<!pair>
    par.store %whole, %out : !par.ref<!pair>
    par.yield
  }
  return
}

// CHECK-LABEL: @carried(
// CHECK:       init {
func.func @carried(%n: i64) {
  par.forall (%n) init { par.yield %n : i64 } body {
  ^body(%p: i64, %t: !cell):
    %x = par.load %t : !cell
    func.call @use(%x) : (i64) -> ()
    par.store %p, %t : !cell
    par.yield
  }
  return
}

// CHECK-LABEL: @sometimes_stored(
// CHECK:       init {
func.func @sometimes_stored(%n: i64, %maybe: i1) {
  par.forall (%n) init { par.yield %n : i64 } body {
  ^body(%p: i64, %t: !cell):
    scf.if %maybe { par.store %p, %t : !cell }
    %x = par.load %t : !cell
    func.call @use(%x) : (i64) -> ()
    par.yield
  }
  return
}

// CHECK-LABEL: @passed_on(
// CHECK:       init {
func.func @passed_on(%n: i64) {
  par.forall (%n) init { par.yield %n : i64 } body {
  ^body(%p: i64, %t: !cell):
    func.call @change(%t) : (!cell) -> ()
    par.yield
  }
  return
}

// CHECK-LABEL: @with_effects(
// CHECK:       init {
// CHECK:       deinit {
func.func @with_effects(%n: i64) {
  par.forall (%n) init {
    func.call @use(%n) : (i64) -> ()
    par.yield
  } body { ^body(%p: i64): par.yield }
  par.forall (%n) init { par.yield } body { ^body(%p: i64): par.yield } deinit {
    func.call @use(%n) : (i64) -> ()
    par.yield
  }
  return
}

// CHECK-LABEL: @copy_of_what_changes(
// CHECK:       init {
func.func @copy_of_what_changes(%n: i64) {
  %outer = par.variable : !cell
  par.store %n, %outer : !cell
  par.forall (%n) init {
    %x = par.load %outer : !cell
    par.yield %x : i64
  } body {
  ^body(%p: i64, %t: !cell):
    %x = par.load %t : !cell
    %y = arith.addi %x, %p : i64
    par.store %y, %outer : !cell
    par.yield
  }
  return
}
