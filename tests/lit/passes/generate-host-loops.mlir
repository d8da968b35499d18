// RUN: belfry-opt %s --generate-host-loops --no-locations | FileCheck %s

func.func private @map.body(%p: i64, %x: !par.ref<i64>) {
  par.store %p, %x : !par.ref<i64>
  return
}

// CHECK-LABEL: @map.host(%arg0: !llvm.ptr, %arg1: i64, %arg2: i64, %arg3: !llvm.ptr) attributes {par.holds_headers}
// CHECK-NOT: %arg3
// CHECK: scf.for unsigned %[[P:.*]] = %arg1 to %arg2
// CHECK-NEXT: par.store %[[P]]
// CHECK: par.loop @map rank 1 body @map.body {eligible, host = @map.host}
par.loop @map rank 1 body @map.body {eligible}

func.func private @last.body(%p: i64, %q: i64, %partial: i64) -> i64 {
  return %q : i64
}
func.func private @last.combine(%a: i64, %b: i64) -> i64 {
  %0 = arith.maxsi %a, %b : i64
  return %0 : i64
}

// CHECK-LABEL: @last.host({{.*}}) {
// CHECK: scf.for
// CHECK: scf.for unsigned %[[Q:.*]] = {{.*}} iter_args
// CHECK-NEXT: scf.yield %[[Q]]
// CHECK-LABEL: @last.merge(
// CHECK: arith.maxsi
// CHECK: par.loop {{.*}} {host = @last.host, host_combine = @last.merge}
par.loop @last rank 2 body @last.body combine @last.combine

// The loops that this makes vectorise, a floating-point sum included.
// RUN: sed 's/TARGET/par.fast, par.backends = []/' %S/Inputs/arithmetic.mlir \
// RUN:   | belfry-opt --through=llvm --emit=llvm | FileCheck %s --check-prefix=VECTOR
// VECTOR-DAG: fdiv {{.*}} x float>
// VECTOR-DAG: fadd reassoc {{.*}} x float>
