// RUN: belfry-opt %s --clone-for-emulation --no-locations | FileCheck %s
// RUN: sed 's/"emulated"/"nvidia"/' %s | belfry-opt --clone-for-emulation --no-locations \
// RUN:   | FileCheck %s --check-prefix=ABSENT

// CHECK-LABEL: func.func private @k.emulated(%arg0: !llvm.ptr, %arg1: !llvm.ptr) attributes {par.emulated, par.holds_headers}
// CHECK-NOT: gpu.
// The block's index along y follows three thread indices and its own along x.
// CHECK: arith.constant 16 : i64
// CHECK-NOT: gpu.
// CHECK: call @belfry_emulated_shuffle(%arg1,
// CHECK-NOT: {{gpu\.|par.shared}}
// CHECK: call @belfry_emulated_barrier(%arg1)
// CHECK-NEXT: return
// CHECK: par.loop @k {{.*}} emulated = @k.emulated
// CHECK: gpu.func @k(
// ABSENT-NOT: emulated

module attributes {par.backends = ["emulated"]} {
  func.func private @k.body(i64)
  par.loop @k rank 1 body @k.body {eligible}
  gpu.module @kernels {
    gpu.func @k(%arguments: tuple<tuple<!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr>, i64>) kernel {
      %block = gpu.block_id y
      %own = arith.index_castui %block : index to i32
      %all = arith.constant -1 : i32
      %other = par.shuffle %own from xor %own among %all
      %shared = par.shared : !par.ref<i32>
      par.store %other, %shared : !par.ref<i32>
      gpu.barrier
      gpu.return
    }
  }
}
