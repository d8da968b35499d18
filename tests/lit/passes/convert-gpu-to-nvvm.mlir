// RUN: belfry-opt %s --convert-gpu-to-nvvm --no-locations | FileCheck %s --implicit-check-not=unrealized
// RUN: sed 's/"nvidia"/"emulated"/' %s | belfry-opt --convert-gpu-to-nvvm | FileCheck %s --check-prefix=ABSENT

// CHECK: par.kernel_checks = [{at = #{{.*}}, values = 4 : i64}, {at = #{{.*}}, message = "never", values = 0 : i64}]
// CHECK-LABEL: llvm.func @k(
// CHECK-SAME: struct<(ptr<1>, i64,
// CHECK-SAME: nvvm.kernel
// A checked kernel starts by reading the flag that a failed check sets.
// CHECK: %[[FLAG:.*]] = llvm.extractvalue %arg0[0, 4]
// CHECK-NEXT: llvm.load %[[FLAG]]
// CHECK: nvvm.exit
// CHECK: nvvm.read.ptx.sreg.tid.x
// CHECK: llvm.call @belfry.report.4(
// CHECK: %[[FLAG:.*]] = llvm.extractvalue %arg0[0, 4]
// CHECK-NEXT: llvm.store %{{.*}}, %[[FLAG]]
// CHECK-NEXT: nvvm.exit
// CHECK: llvm.call @__nv_exp(
// CHECK: llvm.call @__nv_tgamma(
// CHECK-LABEL: llvm.func @unchecked(
// CHECK-NEXT: llvm.return
// ABSENT-NOT: gpu.module

!vector = !par.array<1 x f64>
!arguments = tuple<tuple<!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr>, !vector>

module attributes {par.backends = ["nvidia"]} {
  gpu.module @kernels {
    func.func private @tgamma(f64) -> f64 attributes {par.libdevice = "__nv_tgamma"}
    gpu.func @k(%arguments: !arguments) kernel {
      %A = par.extract %arguments[1] : !arguments -> !vector
      %thread = gpu.thread_id x
      %i = arith.index_castui %thread : index to i64
      par.check_bounds %A[%i] : !vector
      %a = par.element write %A[%i] : !vector
      %x = par.load %a : !par.ref<f64>
      %y = math.exp %x : f64
      %z = func.call @tgamma(%y) : (f64) -> f64
      par.store %z, %a : !par.ref<f64>
      %ok = arith.cmpf ord, %z, %z : f64
      par.check %ok, "never"
      gpu.return
    }
    gpu.func @unchecked(%arguments: !arguments) kernel {
      gpu.return
    }
  }
}
