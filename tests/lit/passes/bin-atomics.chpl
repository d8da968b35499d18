// RUN: %outlined --bin-atomics --no-locations | FileCheck %s
// RUN: %outlined --bin-atomics --remarks | FileCheck %s --check-prefix=REMARK
// RUN: belfry --fast --emit=ptx %s | FileCheck %s --check-prefix=PTX
// RUN: belfry --fast --disable=bin-atomics --emit=ptx %s | FileCheck %s --check-prefix=OFF
// PTX: atom{{.*}}.shared.add.u32
// OFF-NOT: .shared
use GPU;
config const n = 10;

// CHECK-LABEL: func.func private @{{.*}}_.body
// CHECK:         par.atomic "add" {{.*}} {bins = {count = 4096 : i64, is_narrow}}
// CHECK-LABEL: func.func private @{{.*}}unbinned.body
// CHECK-NOT:     bins =
// CHECK:         par.storage
// CHECK:         scf.if
proc count(ref Bins, Keys) {
  foreach key in Keys do gpuAtomicAdd(Bins[key], 1);
}

// CHECK-NOT: bins =
proc declined(ref Bins, ref Keys) {
  // REMARK: :[[@LINE+1]]: no bin-atomics: its iterations may communicate
  foreach key in Keys do key = gpuAtomicAdd(Bins[key], 1);
  // REMARK: :[[@LINE+1]]: no bin-atomics: 'Bins' is also read or written
  foreach key in Keys do gpuAtomicAdd(Bins[key], Bins[1]);
  // REMARK: :[[@LINE+1]]: no bin-atomics: 'Bins' has updates whose order matters
  foreach key in Keys { gpuAtomicAdd(Bins[key], 1); gpuAtomicMax(Bins[key], 9); }
}

var Bins, Keys: [1..n] int;
count(Bins, Keys);
declined(Bins, Keys);
