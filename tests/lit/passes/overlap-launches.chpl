// RUN: belfry --fast --gpu-arch=sm_90 --emit=ptx %s | FileCheck %s
// RUN: belfry --fast --gpu-arch=sm_80,sm_90 --emit=ptx %s | FileCheck %s --check-prefix=OFF
// RUN: belfry --fast --gpu-arch=sm_90 --disable=overlap-launches --emit=ptx %s \
// RUN:   | FileCheck %s --check-prefix=OFF
// OFF-NOT: griddepcontrol
config const n = 10;

proc main() {
  var A, B: [1..n] int;
  // CHECK:     .entry chpl_gpu_kernel_overlap_launches_line_[[@LINE+4]]_(
  // CHECK-NOT: ld.global
  // CHECK:     griddepcontrol.launch_dependents; griddepcontrol.wait;
  // CHECK-NOT: ld.global.nc
  for 1..n do forall i in 1..n do A[i] += B[i];

  // CHECK:     .entry chpl_gpu_kernel_overlap_launches_line_[[@LINE+2]]_(
  // CHECK-NOT: griddepcontrol
  forall i in 1..n do B[i] = A[i];
}
