// RUN: belfry-opt --size-local-arrays --no-locations %s | FileCheck %s

!list = !par.array<1 x f64>
par.global constant @width "width" : i64

// It gets the larger of its two sizes.
// CHECK: par.alloc "scratch" {{.*}} {capacity = 12 : i64}
func.func private @scratch(%n: i64) {
  %t = par.alloc "scratch" (%n, %n, %n, %n, %n) : !list
  return
}

// One of its sizes is not constant.
// CHECK: par.alloc "mixed" ({{.*}}) : !par.array
func.func private @mixed(%n: i64) {
  %t = par.alloc "mixed" (%n, %n, %n, %n, %n) : !list
  return
}

func.func @loop(%n: i64) {
  %six = arith.constant 6 : i64
  %many = arith.constant 2049 : i64
  %width = par.global_ref @width : !par.ref<i64>
  par.store %six, %width : !par.ref<i64>
  // CHECK: par.alloc "outside" ({{.*}}) : !par.array
  %outside = par.alloc "outside" (%six, %six, %six, %six, %six) : !list
  par.forall (%n) {
  ^body(%p: i64):
    %again = par.global_ref @width : !par.ref<i64>
    %known = par.load %again : !par.ref<i64>
    %twice = arith.addi %known, %six : i64
    func.call @scratch(%twice) : (i64) -> ()
    func.call @scratch(%six) : (i64) -> ()
    func.call @mixed(%six) : (i64) -> ()
    func.call @mixed(%p) : (i64) -> ()
    // CHECK: par.alloc "large" ({{.*}}) : !par.array
    %large = par.alloc "large" (%many, %many, %many, %many, %many) : !list
    // The outer array may have been resized.
    // CHECK: par.alloc "alike" ({{.*}}) : !par.array
    %count = par.dim "count" %outside[0] : !list
    %alike = par.alloc "alike" (%six, %six, %count, %six, %six) : !list
    par.yield
  }
  return
}
