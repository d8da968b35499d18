// RUN: belfry-opt %s --split-input-file --verify-diagnostics --convert-par-to-llvm --no-locations | FileCheck %s

func.func private @puts()
func.func private @belfry_flush()
func.func private @tgamma(f64) -> f64 attributes {par.libdevice = "__nv_tgamma"}

// Only a foreign function waits for kernels.
// CHECK-LABEL: llvm.func @calls(
// CHECK-NEXT: llvm.call @belfry_flush()
// CHECK-NEXT: llvm.call @tgamma(
// CHECK-NEXT: llvm.call @log1p(
// CHECK-NEXT: llvm.call @belfry_before_extern()
// CHECK-NEXT: llvm.call @puts()
// CHECK-NEXT: llvm.call @belfry_after_extern()
func.func @calls(%x: f64) {
  func.call @belfry_flush() : () -> ()
  %0 = func.call @tgamma(%x) : (f64) -> f64
  %1 = math.log1p %x : f64
  func.call @puts() : () -> ()
  return
}

// CHECK-LABEL: llvm.func @layout(
// CHECK-NEXT: arith.constant 24 : i64
// CHECK-NEXT: %[[OFFSET:.*]] = arith.constant 16 : i64
// CHECK-NEXT: llvm.getelementptr %arg0[%[[OFFSET]]]
func.func @layout(%x: !par.ref<tuple<i1, f64, tuple<i8, i16>>>) {
  %0 = par.size_of tuple<i1, f64, tuple<i8, i16>>
  %1 = par.field %x[2] : !par.ref<tuple<i1, f64, tuple<i8, i16>>> -> !par.ref<tuple<i8, i16>>
  return
}

// CHECK-LABEL: llvm.func @variable_in_loop(
// CHECK: llvm.alloca
// CHECK: scf.for
func.func @variable_in_loop(%n: i64) {
  scf.for %i = %n to %n step %n : i64 {
    %x = par.variable : !par.ref<i64>
  }
  return
}

// CHECK-LABEL: llvm.func @serial_access(
// CHECK: scf.if
// CHECK: llvm.call @belfry_array_touch(%arg0,
// CHECK: llvm.load {{.*}}alignment = 4
func.func @serial_access(%A: !par.array<1 x tuple<f32, f32, f32>>, %i: i64) {
  %a = par.element %A[%i] : !par.array<1 x tuple<f32, f32, f32>>
  %0 = par.load %a : !par.ref<tuple<f32, f32, f32>>
  return
}

// CHECK-LABEL: llvm.func @access_in_eligible_loop(
// CHECK-NOT: touch
// CHECK: llvm.load {{.*}}alignment = 16
func.func @access_in_eligible_loop(%header: !llvm.ptr, %i: i64) attributes {par.holds_headers} {
  %A = par.array_at %header : !par.array<1 x tuple<f64, f64>>
  %a = par.element %A[%i] : !par.array<1 x tuple<f64, f64>>
  %0 = par.load %a : !par.ref<tuple<f64, f64>>
  return
}

// CHECK-LABEL: llvm.func @chpl_program(
// CHECK: llvm.func @main(
// CHECK: llvm.call @belfry_main(
func.func @chpl_program() {
  return
}

// -----

func.func @loop_is_left(%n: i64) {
  // expected-error@+1 {{'par.forall' must be removed before this pass}}
  par.forall (%n) {
  ^body(%p: i64):
    par.yield
  }
  return
}

// -----

func.func private @body(i64)
// expected-error@+1 {{'generate-host-loops' must run first}}
par.loop @loop rank 1 body @body
