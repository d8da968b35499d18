// RUN: belfry-opt %s --mark-gpu-eligibility --outline-host-loops --no-locations \
// RUN:   | FileCheck %s --implicit-check-not=par.forall --implicit-check-not=par.holds_headers

func.func private @use(tuple<!par.array<1 x f64>, i64>)

// CHECK: par.loop @chpl_host_loop_a_line_1_ {{.*}} {reason = "it calls 'use', which is an extern procedure"}
// CHECK: par.launch @chpl_host_loop_a_line_1_(%arg0) captures(%arg1 : tuple<!par.array<1 x f64>, i64>)
func.func @captures_as_it_is(%n: i64, %record: tuple<!par.array<1 x f64>, i64>) {
  par.forall (%n) {
  ^body(%p: i64):
    func.call @use(%record) : (tuple<!par.array<1 x f64>, i64>) -> ()
    par.yield
  } loc("a.chpl":1:1)
  return
}

// CHECK: par.loop @chpl_host_loop_a_line_2_ rank 1 body @chpl_host_loop_a_line_2_.body {kind = "foreach"}
func.func @no_warning(%n: i64) attributes {par.no_gpu} {
  par.forall (%n) attributes {kind = "foreach"} {
  ^body(%p: i64):
    par.yield
  } loc("a.chpl":2:1)
  return
}

// Nor is there one for a loop that the user did not write.
// CHECK: par.loop @chpl_host_loop_A_line_3_ rank 1 body @chpl_host_loop_A_line_3_.body{{$}}
// CHECK: par.loop @chpl_host_loop_a_line_4_ {{.*}} {kind = "initializer"}
func.func @library(%n: i64, %record: tuple<!par.array<1 x f64>, i64>) {
  par.forall (%n) {
  ^body(%p: i64):
    func.call @use(%record) : (tuple<!par.array<1 x f64>, i64>) -> ()
    par.yield
  } loc("$BELFRY/A.chpl":3:1)
  par.forall (%n) attributes {kind = "initializer"} {
  ^body(%p: i64):
    func.call @use(%record) : (tuple<!par.array<1 x f64>, i64>) -> ()
    par.yield
  } loc("a.chpl":4:1)
  return
}
