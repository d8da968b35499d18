// A kernel's atomic operations are fenced only if a thread could tell.
// RUN: belfry --fast --disable=bin-atomics --gpu-arch=sm_60 --emit=ptx %s | FileCheck %s

on here.gpus[0] {
  var Bins: [0..9] atomic int, Order: [0..99] int;

  // CHECK: .entry chpl_gpu_kernel_atomics_line_[[@LINE+3]]_(
  // CHECK-NOT: membar
  // CHECK: {{atom|red}}{{.*}}.add.u64
  foreach i in 0..99 do Bins[i % 10].add(1);

  // CHECK: .entry chpl_gpu_kernel_atomics_line_[[@LINE+4]]_(
  // CHECK: membar.gl
  // CHECK: atom{{.*}}.add.u64
  // CHECK: membar.gl
  foreach i in 0..99 do Order[i] = Bins[0].fetchAdd(1);

  // CHECK: .entry chpl_gpu_kernel_atomics_line_[[@LINE+2]]_(
  // CHECK-NOT: {{membar|atom\.}}
  foreach i in 0..99 { var own: atomic int = i; Order[i] = own.fetchAdd(1); }
}
