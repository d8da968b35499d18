// Every operation prints as it was written, and reads back.
// RUN: belfry-opt %s | belfry-opt --no-locations | FileCheck %s

// CHECK: par.global constant @M.n "n" : i64
par.global constant @M.n "n" : i64

// CHECK-LABEL: @memory(
func.func @memory(%i: i64, %y: f64) {
  // CHECK-NEXT: %[[X:.*]] = par.variable "x" : !par.ref<tuple<f64, f64>>
  %x = par.variable "x" : !par.ref<tuple<f64, f64>>
  // CHECK-NEXT: %[[PAIR:.*]] = par.tuple(%arg1, %arg1) : tuple<f64, f64>
  %pair = par.tuple(%y, %y) : tuple<f64, f64>
  // CHECK-NEXT: par.store %[[PAIR]], %[[X]] : !par.ref<tuple<f64, f64>>
  par.store %pair, %x : !par.ref<tuple<f64, f64>>
  // CHECK-NEXT: par.load %[[X]] : !par.ref<tuple<f64, f64>>
  %0 = par.load %x : !par.ref<tuple<f64, f64>>
  // CHECK-NEXT: par.field %[[X]][1] : !par.ref<tuple<f64, f64>> -> !par.ref<f64>
  %1 = par.field %x[1] : !par.ref<tuple<f64, f64>> -> !par.ref<f64>
  // CHECK-NEXT: par.component %[[X]][%arg0] : !par.ref<tuple<f64, f64>> -> !par.ref<f64>
  %2 = par.component %x[%i] : !par.ref<tuple<f64, f64>> -> !par.ref<f64>
  // CHECK-NEXT: par.extract %[[PAIR]][0] : tuple<f64, f64> -> f64
  %3 = par.extract %pair[0] : tuple<f64, f64> -> f64
  // CHECK-NEXT: par.tuple() : tuple<>
  %4 = par.tuple() : tuple<>
  // CHECK-NEXT: par.zero : tuple<i1, !llvm.ptr>
  %5 = par.zero : tuple<i1, !llvm.ptr>
  // CHECK-NEXT: par.size_of tuple<i1, f64>
  %6 = par.size_of tuple<i1, f64>
  // CHECK-NEXT: par.string "a\00\FF\\"
  %7 = par.string "a\00\FF\\"
  // CHECK-NEXT: %[[POINTER:.*]] = par.address %[[X]] : !par.ref<tuple<f64, f64>>
  %pointer = par.address %x : !par.ref<tuple<f64, f64>>
  // CHECK-NEXT: par.deref %[[POINTER]][%arg0] : !par.ref<f64>
  %8 = par.deref %pointer[%i] : !par.ref<f64>
  // CHECK-NEXT: par.global_ref @M.n : !par.ref<i64>
  %9 = par.global_ref @M.n : !par.ref<i64>
  return
}

// CHECK-LABEL: @arrays(
func.func @arrays(%n: i64) {
  // CHECK-NEXT: %[[A:.*]] = par.alloc "A" zeroed (%arg0, %arg0, %arg0, %arg0, %arg0) : !par.array<1 x f64>
  %A = par.alloc "A" zeroed (%n, %n, %n, %n, %n) : !par.array<1 x f64>
  // CHECK-NEXT: %[[V:.*]] = par.view %[[A]][%arg0] ({{.*}}) : !par.array<1 x f64> -> !par.array<1 x f64, strided>
  %V = par.view %A[%n] (%n, %n, %n, %n, %n, %n) : !par.array<1 x f64> -> !par.array<1 x f64, strided>
  // CHECK-NEXT: par.dim "pitch" %[[A]][0] : !par.array<1 x f64>
  %0 = par.dim "pitch" %A[0] : !par.array<1 x f64>
  // CHECK-NEXT: par.sublocale %[[A]] :
  %1 = par.sublocale %A : !par.array<1 x f64>
  // CHECK-NEXT: par.check_bounds %[[A]][%arg0] :
  par.check_bounds %A[%n] : !par.array<1 x f64>
  // CHECK-NEXT: %[[E:.*]] = par.element write %[[A]][%arg0] :
  %a = par.element write %A[%n] : !par.array<1 x f64>
  // CHECK-NEXT: par.element_at %[[A]][%arg0] :
  %2 = par.element_at %A[%n] : !par.array<1 x f64>
  // CHECK-NEXT: par.pin %[[A]], %[[E]] :
  par.pin %A, %a : !par.array<1 x f64>
  // CHECK-NEXT: par.unpin %[[A]], %[[E]] :
  par.unpin %A, %a : !par.array<1 x f64>
  // CHECK-NEXT: par.copy %[[A]], %[[V]] : !par.array<1 x f64>, !par.array<1 x f64, strided>
  par.copy %A, %V : !par.array<1 x f64>, !par.array<1 x f64, strided>
  // CHECK-NEXT: par.free %[[A]] :
  par.free %A : !par.array<1 x f64>
  return
}

// CHECK-LABEL: @control(
func.func @control(%n: i64, %ok: i1) {
  // CHECK-NEXT: %[[E:.*]] = par.elemental (%arg0) : !par.expr<1 x i64> {
  %e = par.elemental (%n) : !par.expr<1 x i64> {
  ^body(%p: i64):
    par.yield %p : i64
  }
  // CHECK: par.on %arg0, %arg0 {
  par.on %n, %n {
    // CHECK-NEXT: par.forall (%arg0, %arg0) reduce(%arg0 : i64) -> i64 attributes {assertion = "on_gpu", kind = "foreach"} {
    %sum = par.forall (%n, %n) reduce(%n : i64) -> i64 attributes {kind = "foreach", assertion = "on_gpu"} {
    ^body(%p: i64, %q: i64, %partial: i64):
      // CHECK: par.assert_on_gpu
      par.assert_on_gpu
      // CHECK-NEXT: par.check %arg1, "{} of {}" (%{{.*}}, %arg0)
      par.check %ok, "{} of {}" (%p, %n)
      // CHECK-NEXT: par.apply %[[E]][%{{.*}}] : !par.expr<1 x i64>
      %x = par.apply %e[%p] : !par.expr<1 x i64>
      par.yield %x : i64
    // CHECK: } combine {
    } combine {
    ^combine(%a: i64, %b: i64):
      par.yield %a : i64
    }
    par.yield
  }
  return
}

func.func private @body(%p: i64, %partial: f64, %scale: f32) -> f64
// CHECK: par.loop @loop rank 1 body @body {eligible}
par.loop @loop rank 1 body @body {eligible}

// CHECK-LABEL: @kernels(
func.func @kernels(%n: i64, %zero: f64, %scale: f32, %counter: !llvm.ptr) {
  // CHECK-NEXT: par.count_launch initializer (%arg0)
  par.count_launch initializer (%n)
  // CHECK-NEXT: par.launch @loop(%arg0) captures(%arg2 : f32) reduce(%arg1 : f64) -> f64
  %0 = par.launch @loop(%n) captures(%scale : f32) reduce(%zero : f64) -> f64
  // CHECK-NEXT: par.shared : !par.ref<f64>
  %1 = par.shared : !par.ref<f64>
  // CHECK-NEXT: par.arrive %arg3
  %2 = par.arrive %counter
  return
}

// CHECK-LABEL: @atomics(
func.func @atomics(%x: !par.ref<f32>, %v: f32) {
  // CHECK-NEXT: par.atomic "read" "acquire" %arg0 : !par.ref<f32>
  %0 = par.atomic "read" "acquire" %x : !par.ref<f32>
  // CHECK-NEXT: par.atomic "compare_exchange" "seqCst" %arg0 (%0, %arg1 : f32, f32) : !par.ref<f32>
  %1 = par.atomic "compare_exchange" "seqCst" %x (%0, %v : f32, f32) : !par.ref<f32>
  // CHECK-NEXT: par.fence "release"
  par.fence "release"
  return
}

// CHECK-LABEL: func.func @tasks
func.func @tasks(%n: i64) {
  // CHECK-NEXT: par.forall (%arg0) init {
  // CHECK-NEXT:   par.yield %arg0 : i64
  // CHECK-NEXT: } body {
  // CHECK-NEXT: ^bb0(%{{.*}}: i64, %{{.*}}: !par.ref<i64>):
  // CHECK:      } deinit {
  // CHECK-NEXT: ^bb0(%{{.*}}: !par.ref<i64>):
  par.forall (%n) init {
    par.yield %n : i64
  } body {
  ^body(%p: i64, %own: !par.ref<i64>):
    par.yield
  } deinit {
  ^deinit(%own: !par.ref<i64>):
    par.yield
  }
  // CHECK: par.iteration -> i64 {
  %total = par.iteration -> i64 { par.yield %n : i64 }
  return
}
