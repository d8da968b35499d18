// RUN: belfry-opt %s --hoist-checks --cse --canonicalize --no-locations | FileCheck %s
// RUN: belfry-opt %s --hoist-checks --remarks | FileCheck %s --check-prefix=REMARK
// RUN: sed 's/^module {/module attributes {par.disabled = ["hoist-checks"]} {/' %s \
// RUN:   | belfry-opt --hoist-checks | FileCheck %s --check-prefix=OFF

// OFF-NOT: fallback

!vector = !par.array<1 x i64>
!strided = !par.array<1 x i64, strided>

module {
  // CHECK-LABEL: func.func private @shifted.body
  // CHECK-NOT:     par.check
  // CHECK-LABEL: func.func private @shiftedchecked.body
  // CHECK:         par.check_bounds
  // CHECK:         par.check
  // CHECK:       par.loop @shiftedchecked {{.*}}fallback
  // REMARK: hoist-checks: one test before the launch stands for 2 of its 2 checks
  func.func private @shifted.body(%p: i64, %A: !vector, %d: i64) {
    %zero = arith.constant 0 : i64
    %i = arith.addi %p, %d : i64
    par.check_bounds %A[%i] : !vector
    %ok = arith.cmpi ne, %d, %zero : i64
    par.check %ok, "zero"
    return
  }
  par.loop @shifted rank 1 body @shifted.body {eligible}

  // CHECK-LABEL: func.func private @kept.body
  // CHECK-COUNT-5: par.check
  // CHECK-NOT:   @keptchecked
  func.func private @kept.body(%p: i64, %A: !vector, %S: !strided, %n: i64) {
    %a = par.element_at %A[%p] : !vector
    %loaded = par.load %a : !par.ref<i64>
    // REMARK: no hoist-checks: a check on line [[@LINE+1]] stays, since its index has no bounds
    par.check_bounds %A[%loaded] : !vector
    // REMARK: line [[@LINE+1]] stays, since its array is strided
    par.check_bounds %S[%p] : !strided
    %inside = arith.cmpi slt, %p, %n : i64
    scf.if %inside {
      // REMARK: line [[@LINE+1]] stays, since only some indices reach it
      par.check_bounds %A[%p] : !vector
    }
    %half = arith.divsi %p, %n : i64
    %rest = arith.subi %p, %half : i64
    // REMARK: line [[@LINE+1]] stays, since its index has no bounds
    par.check_bounds %A[%rest] : !vector
    %any = arith.cmpi ne, %loaded, %n : i64
    // REMARK: line [[@LINE+1]] stays, since its outcome depends on the iteration
    par.check %any, "none"
    return
  }
  par.loop @kept rank 1 body @kept.body {eligible}

  // CHECK-LABEL: func.func @main
  // CHECK-SAME:    (%[[N:.*]]: i64, %[[D:.*]]: i64, %[[A:.*]]: !par.array<1 x i64>,
  // CHECK:         %[[LAST:.*]] = arith.subi %[[N]], %c1
  // CHECK:         %[[HIGH:.*]] = arith.addi %[[LAST]], %[[D]]
  // CHECK:         %[[FIRST:.*]] = par.dim "first" %[[A]]
  // CHECK:         %[[COUNT:.*]] = par.dim "count" %[[A]]
  // CHECK:         arith.cmpi sge, %[[D]], %[[FIRST]]
  // CHECK:         %[[REACH:.*]] = arith.subi %[[HIGH]], %[[FIRST]]
  // CHECK:         arith.cmpi ult, %[[REACH]], %[[COUNT]]
  // CHECK:         arith.cmpi ne, %[[D]], %c0
  // CHECK:         scf.if
  // CHECK-NEXT:      par.launch @shifted(
  // CHECK-NEXT:    } else {
  // CHECK-NEXT:      par.launch @shiftedchecked(
  // CHECK-NEXT:    }
  // CHECK-NEXT:    par.launch @kept(
  func.func @main(%n: i64, %d: i64, %A: !vector, %S: !strided) {
    par.launch @shifted(%n) captures(%A, %d : !vector, i64)
    par.launch @kept(%n) captures(%A, %S, %n : !vector, !strided, i64)
    return
  }
}
