// RUN: belfry-opt %s --mark-gpu-eligibility --no-locations | FileCheck %s

!vector = !par.array<1 x f64>
!record = tuple<i64, !vector>

par.global @count "count" : i64
par.global constant @table "table" : !vector
func.func private @puts()
func.func private @belfry_wait()
func.func private @tgamma(f64) -> f64 attributes {par.libdevice = "__nv_tgamma"}

func.func private @reads_constant() {
  %0 = par.global_ref @table : !par.ref<!vector>
  return
}

func.func private @reads_variable() {
  %0 = par.global_ref @count : !par.ref<i64>
  return
}

func.func private @middle() {
  func.call @reads_variable() : () -> ()
  return
}

func.func private @even() {
  func.call @odd() : () -> ()
  return
}

func.func private @odd() {
  func.call @even() : () -> ()
  return
}

func.func private @host_only() attributes {par.no_gpu} {
  return
}

func.func private @first_field(%record: !par.ref<!record>) -> !par.ref<i64> {
  %0 = par.field %record[0] : !par.ref<!record> -> !par.ref<i64>
  return %0 : !par.ref<i64>
}

// CHECK-LABEL: func.func @constant_in_callee(
// CHECK-NEXT: par.count_launch (%arg0)
// CHECK-NEXT: par.forall (%arg0) attributes {eligible}
func.func @constant_in_callee(%n: i64) {
  par.forall (%n) {
  ^body(%p: i64):
    func.call @reads_constant() : () -> ()
    par.yield
  }
  return
}

// CHECK-LABEL: func.func @variable_in_body(
// CHECK-NEXT: par.count_launch (%arg0)
// CHECK-NEXT: par.forall (%arg0) attributes {eligible}
func.func @variable_in_body(%n: i64) {
  par.forall (%n) {
  ^body(%p: i64):
    %0 = par.global_ref @count : !par.ref<i64>
    par.yield
  }
  return
}

// CHECK-LABEL: func.func @libdevice_twin(
// CHECK-NEXT: par.count_launch (%arg0)
// CHECK-NEXT: par.forall (%arg0) attributes {eligible}
func.func @libdevice_twin(%n: i64, %x: f64) {
  par.forall (%n) {
  ^body(%p: i64):
    %0 = func.call @tgamma(%x) : (f64) -> f64
    par.yield
  }
  return
}

// CHECK-LABEL: func.func @initializer(
// CHECK-NEXT: par.count_launch initializer (%arg0)
func.func @initializer(%n: i64) {
  par.forall (%n) attributes {kind = "initializer"} {
  ^body(%p: i64):
    func.call @reads_constant() : () -> ()
    par.yield
  }
  return
}

// CHECK-LABEL: func.func @variable_in_callee(
// CHECK-NEXT: par.forall (%arg0) attributes {obstacles = [{{{.*}}callee = "middle"{{.*}}callee = "reads_variable"{{.*}}kind = "outer_variable", name = "count"}]}
func.func @variable_in_callee(%n: i64) {
  par.forall (%n) {
  ^body(%p: i64):
    func.call @middle() : () -> ()
    par.yield
  }
  return
}

// CHECK-LABEL: func.func @mutual_recursion(
// CHECK-NEXT: par.forall (%arg0) attributes {obstacles = [{{{.*}}kind = "recursion", name = "even"}
func.func @mutual_recursion(%n: i64) {
  par.forall (%n) {
  ^body(%p: i64):
    func.call @even() : () -> ()
    par.yield
  }
  return
}

// CHECK-LABEL: func.func @no_gpu_parent(
// CHECK-NEXT: par.forall (%arg0) attributes {obstacles = [{{{.*}}kind = "no_gpu_parent"
func.func @no_gpu_parent(%n: i64) attributes {par.no_gpu} {
  par.forall (%n) {
  ^body(%p: i64):
    func.call @reads_constant() : () -> ()
    par.yield
  }
  return
}

// CHECK-LABEL: func.func @every_reason_in_order(
// CHECK-NEXT: par.forall (%arg0) attributes {obstacles = [{
// CHECK-SAME: kind = "no_gpu_callee", name = "host_only"}
// CHECK-SAME: kind = "extern", name = "puts"}
// CHECK-SAME: kind = "runtime"}
// CHECK-SAME: kind = "on"}]}
func.func @every_reason_in_order(%n: i64) {
  par.forall (%n) {
  ^body(%p: i64):
    func.call @host_only() : () -> ()
    func.call @puts() : () -> ()
    func.call @belfry_wait() : () -> ()
    %A = par.alloc "A" (%n, %n, %n, %n, %n) : !vector
    par.copy %A, %A : !vector, !vector
    par.on %n, %n { par.yield }
    par.yield
  }
  return
}

// A loop may use an inner array, but not replace it.
// CHECK-LABEL: func.func @array_of_arrays(
// CHECK: par.forall (%arg0) attributes {eligible}
// CHECK: par.forall (%arg0) attributes {obstacles = [{{{.*}}kind = "indirect_array"
func.func @array_of_arrays(%n: i64, %A: !par.array<1 x !vector>, %B: !vector) {
  par.forall (%n) {
  ^body(%p: i64):
    %0 = par.element %A[%p] : !par.array<1 x !vector>
    %1 = par.load %0 : !par.ref<!vector>
    par.yield
  }
  par.forall (%n) {
  ^body(%p: i64):
    %0 = par.element write %A[%p] : !par.array<1 x !vector>
    par.store %B, %0 : !par.ref<!vector>
    par.yield
  }
  return
}

// CHECK-LABEL: func.func @record_is_read(
// CHECK-NEXT: par.count_launch (%arg0)
// CHECK-NEXT: par.forall (%arg0) attributes {eligible}
func.func @record_is_read(%n: i64, %record: !par.ref<!record>) {
  par.forall (%n) {
  ^body(%p: i64):
    %0 = func.call @first_field(%record) : (!par.ref<!record>) -> !par.ref<i64>
    %1 = par.load %0 : !par.ref<i64>
    par.yield
  }
  return
}

// CHECK-LABEL: func.func @record_is_written(
// CHECK-NEXT: par.count_launch (%arg0)
// CHECK-NEXT: par.forall (%arg0) attributes {eligible}
func.func @record_is_written(%n: i64, %record: !par.ref<!record>) {
  par.forall (%n) {
  ^body(%p: i64):
    %0 = func.call @first_field(%record) : (!par.ref<!record>) -> !par.ref<i64>
    par.store %p, %0 : !par.ref<i64>
    par.yield
  }
  return
}

// CHECK-LABEL: func.func @assertion_after_branch(
// CHECK: attributes {assertion = "call", eligible}
func.func @assertion_after_branch(%n: i64, %c: i1) {
  par.forall (%n) {
  ^body(%p: i64):
    cf.cond_br %c, ^then, ^join
  ^then:
    cf.br ^join
  ^join:
    par.assert_on_gpu
    par.yield
  }
  return
}

// CHECK-LABEL: func.func @assertion_after_continue(
// CHECK-NEXT: par.count_launch (%arg0)
// CHECK-NEXT: par.forall (%arg0) attributes {eligible}
func.func @assertion_after_continue(%n: i64, %c: i1) {
  par.forall (%n) {
  ^body(%p: i64):
    cf.cond_br %c, ^skip, ^rest
  ^skip:
    par.yield
  ^rest:
    par.assert_on_gpu
    par.yield
  }
  return
}

// CHECK-LABEL: func.func @assertion_under_if(
// CHECK-NEXT: par.count_launch (%arg0)
// CHECK-NEXT: par.forall (%arg0) attributes {eligible}
func.func @assertion_under_if(%n: i64, %c: i1) {
  par.forall (%n) {
  ^body(%p: i64):
    scf.if %c { par.assert_on_gpu }
    par.yield
  }
  return
}
