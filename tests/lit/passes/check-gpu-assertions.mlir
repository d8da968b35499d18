// The expected texts are those of the Chapel compiler: 1.28's for the call, today's for attributes.
// RUN: split-file %s %t
// DEFINE: %{case} =
// DEFINE: %{check} = cat %t/callees %t/%{case} \
// DEFINE:   | not belfry-opt --mark-gpu-eligibility --gpu-outline --check-gpu-assertions 2>&1 \
// DEFINE:   | diff - %t/%{case}.expected
// REDEFINE: %{case} = call-recursion
// RUN: %{check}
// REDEFINE: %{case} = call-no-gpu
// RUN: %{check}
// REDEFINE: %{case} = call-parent
// RUN: %{check}
// REDEFINE: %{case} = call-variable
// RUN: %{check}
// REDEFINE: %{case} = call-library
// RUN: %{check}
// REDEFINE: %{case} = attribute-chain
// RUN: %{check}
// REDEFINE: %{case} = attribute-extern
// RUN: %{check}
// REDEFINE: %{case} = attribute-library
// RUN: %{check}
// RUN: cat %t/callees %t/accepted | belfry-opt --mark-gpu-eligibility --gpu-outline --check-gpu-assertions

//--- callees
par.global @count "count" : i64
func.func private @puts() loc("a.chpl":2:1)
func.func private @belfry_wait()
func.func private @even() {
  func.call @odd() : () -> ()
  return
} loc("a.chpl":3:1)
func.func private @odd() {
  func.call @even() : () -> ()
  return
} loc("a.chpl":4:1)
func.func private @hostOnly() attributes {par.no_gpu} {
  return
} loc("a.chpl":5:1)
func.func private @usesCount() {
  %0 = par.global_ref @count : !par.ref<i64>
  return
} loc("a.chpl":6:1)
func.func private @middle() {
  func.call @usesCount() : () -> () loc("a.chpl":8:3)
  return
} loc("a.chpl":7:1)
func.func private @writeln() {
  func.call @belfry_wait() : () -> () loc("$BELFRY/IO.chpl":2:3)
  return
} loc("$BELFRY/IO.chpl":1:1)

//--- call-recursion
func.func @f(%n: i64) {
  par.forall (%n) {
  ^body(%p: i64):
    par.assert_on_gpu
    func.call @even() : () -> () loc("a.chpl":21:3)
    par.yield
  } loc("a.chpl":20:1)
  return
} loc("a.chpl":19:1)

//--- call-recursion.expected
a.chpl:20: error: Loop containing assertOnGpu() is not eligible for execution on a GPU
a.chpl:3: note: function is recursive
//--- call-no-gpu
func.func @f(%n: i64) {
  par.forall (%n) {
  ^body(%p: i64):
    par.assert_on_gpu
    func.call @hostOnly() : () -> () loc("a.chpl":21:3)
    par.yield
  } loc("a.chpl":20:1)
  return
} loc("a.chpl":19:1)

//--- call-no-gpu.expected
a.chpl:20: error: Loop containing assertOnGpu() is not eligible for execution on a GPU
a.chpl:5: note: function is marked as not eligible for GPU execution
//--- call-parent
func.func @f(%n: i64) attributes {par.no_gpu, par.name = "f"} {
  par.forall (%n) {
  ^body(%p: i64):
    par.assert_on_gpu
    func.call @hostOnly() : () -> () loc("a.chpl":21:3)
    par.yield
  } loc("a.chpl":20:1)
  return
} loc("a.chpl":19:1)

//--- call-parent.expected
a.chpl:19: In function 'f':
a.chpl:20: error: Loop containing assertOnGpu() is not eligible for execution on a GPU
a.chpl:19: note: parent function disallows execution on a GPU
//--- call-variable
func.func @f(%n: i64) {
  par.forall (%n) {
  ^body(%p: i64):
    par.assert_on_gpu
    func.call @usesCount() : () -> () loc("a.chpl":21:3)
    par.yield
  } loc("a.chpl":20:1)
  return
} loc("a.chpl":19:1)

//--- call-variable.expected
a.chpl:20: error: Loop containing assertOnGpu() is not eligible for execution on a GPU
a.chpl:21: note: call has outer var access
//--- call-library
func.func @f(%n: i64) {
  par.forall (%n) {
  ^body(%p: i64):
    par.assert_on_gpu
    func.call @writeln() : () -> () loc("a.chpl":21:3)
    par.yield
  } loc("a.chpl":20:1)
  return
} loc("a.chpl":19:1)

//--- call-library.expected
a.chpl:20: error: Loop containing assertOnGpu() is not eligible for execution on a GPU
a.chpl:21: note: it does what only the host can, such as reading a clock; move that out of the loop
//--- attribute-chain
func.func @f(%n: i64) {
  par.forall (%n) attributes {assertion = "on_gpu"} {
  ^body(%p: i64):
    par.assert_on_gpu
    func.call @middle() : () -> () loc("a.chpl":21:3)
    par.yield
  } loc("a.chpl":20:1)
  return
} loc("a.chpl":19:1)

//--- attribute-chain.expected
a.chpl:20: error: Loop is marked with @assertOnGpu but is not eligible for execution on a GPU
a.chpl:6: note: called function has outer var access
a.chpl:8: note:   reached via call to 'usesCount' here
a.chpl:21: note:   reached via call to 'middle' in loop body here
//--- attribute-extern
func.func @f(%n: i64) {
  par.forall (%n) attributes {assertion = "eligible"} {
  ^body(%p: i64):
    func.call @puts() : () -> () loc("a.chpl":21:3)
    par.yield
  } loc("a.chpl":20:1)
  return
} loc("a.chpl":19:1)

//--- attribute-extern.expected
a.chpl:20: error: Loop is marked with @gpu.assertEligible but is not eligible for execution on a GPU
a.chpl:2: note: function calls out to extern function (puts), which is not marked as GPU eligible
a.chpl:21: note:   reached via call to 'puts' in loop body here
//--- attribute-library
func.func @f(%n: i64) {
  par.forall (%n) attributes {assertion = "on_gpu"} {
  ^body(%p: i64):
    par.assert_on_gpu
    func.call @writeln() : () -> () loc("a.chpl":21:3)
    par.yield
  } loc("a.chpl":20:1)
  return
} loc("a.chpl":19:1)

//--- attribute-library.expected
a.chpl:20: error: Loop is marked with @assertOnGpu but is not eligible for execution on a GPU
a.chpl:21: note: use of ineligible standard library function 'writeln' in loop body, which does what only the host can, such as reading a clock; move that out of the loop
//--- accepted
// An eligible loop, even in an ineligible one, and a call that is not at the top level of its loop.
func.func @f(%n: i64, %c: i1) {
  par.forall (%n) {
  ^body(%p: i64):
    scf.if %c { par.assert_on_gpu }
    func.call @puts() : () -> ()
    par.forall (%n) attributes {assertion = "on_gpu"} {
    ^body(%q: i64):
      par.assert_on_gpu
      par.yield
    }
    par.yield
  }
  return
}
