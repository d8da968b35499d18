// RUN: belfry-opt %s --mark-gpu-eligibility --gpu-outline --convert-par-to-gpu --clone-for-emulation \
// RUN:   --no-locations | FileCheck %s

!strings = !par.array<1 x !llvm.ptr>

func.func private @belfry_text_new() -> !llvm.ptr
func.func private @belfry_text_bytes(!llvm.ptr, !llvm.ptr, i64)
func.func private @belfry_text_int(!llvm.ptr, i64)
func.func private @belfry_text_print(!llvm.ptr, i64)
func.func private @belfry_deallocate(!llvm.ptr)

// The literal stays on the host, and is passed to the kernel.
// CHECK: par.loop @[[KERNEL:[^ ]*]] rank 1 {{.*}}calls_host
// CHECK-LABEL: func.func @prints(
// CHECK: %[[LITERAL:.*]] = par.string "at "
// CHECK: par.launch @[[KERNEL]](%arg0) captures(%[[LITERAL]] : !llvm.ptr)
func.func @prints(%n: i64) {
  par.forall (%n) {
  ^body(%p: i64):
    %c1 = arith.constant 1 : i64
    %c3 = arith.constant 3 : i64
    %literal = par.string "at "
    %text = func.call @belfry_text_new() : () -> !llvm.ptr
    func.call @belfry_text_bytes(%text, %literal, %c3) : (!llvm.ptr, !llvm.ptr, i64) -> ()
    func.call @belfry_text_int(%text, %p) : (!llvm.ptr, i64) -> ()
    func.call @belfry_text_print(%text, %c1) : (!llvm.ptr, i64) -> ()
    func.call @belfry_deallocate(%literal) : (!llvm.ptr) -> ()
    par.yield
  }
  return
}

// CHECK: par.loop {{.*}}follows_pointers
// CHECK-LABEL: func.func @reads_a_string(
func.func @reads_a_string(%n: i64, %bytes: !llvm.ptr) {
  par.forall (%n) {
  ^body(%p: i64):
    %0 = par.deref %bytes[%p] : !par.ref<i8>
    par.yield
  }
  return
}

// CHECK-LABEL: func.func @replaces_a_string(
// CHECK-NEXT: par.forall {{.*}}kind = "string_memory"
func.func @replaces_a_string(%n: i64, %A: !strings, %new: !llvm.ptr) {
  par.forall (%n) {
  ^body(%p: i64):
    %a = par.element write %A[%p] : !strings
    %old = par.load %a : !par.ref<!llvm.ptr>
    par.store %new, %a : !par.ref<!llvm.ptr>
    func.call @belfry_deallocate(%old) : (!llvm.ptr) -> ()
    par.yield
  }
  return
}

// Only a call with a result waits for the host.
// CHECK-LABEL: gpu.func
// CHECK: func.call @belfry.mailbox.ask(
// CHECK: func.call @belfry.mailbox.release(
// CHECK-NOT: belfry.mailbox.ask(
// CHECK-COUNT-3: func.call @belfry.mailbox.post(
// CHECK-NOT: call
// CHECK: gpu.return

// CHECK: func.func private @belfry_text_new.service.({{.*}}par.service = 0
// CHECK: call @belfry_text_new()
