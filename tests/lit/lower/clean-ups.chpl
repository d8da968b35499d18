// Each exit from a scope destroys that scope's records, innermost first.
// RUN: belfry --emit=par --no-checks %s | FileCheck %s

record Resource {
  var id: int;
  proc deinit() { }
}

// CHECK-LABEL: func.func private @search_chpl
// CHECK:         %[[OUTER:[0-9]+]] = par.variable "outer"
// CHECK:         %[[INNER:[0-9]+]] = par.variable "inner"
proc search(n: int) {
  var outer = new Resource(1);
  for i in 1..n {
    var inner = new Resource(2);

    // CHECK:      arith.constant 7 : i64
    // CHECK:      call @[[DESTROY:chpl_destroy[a-z_0-9]*]](%[[INNER]])
    // CHECK-NEXT: call @[[DESTROY]](%[[OUTER]])
    // CHECK-NEXT: return
    if i == 7 then return i;

    // CHECK:      arith.constant 5 : i64
    // CHECK:      call @[[DESTROY]](%[[INNER]])
    // CHECK-NEXT: cf.br
    if i == 5 then break;

    // The end of the body.
    // CHECK:      call @[[DESTROY]](%[[INNER]])
    // CHECK-NEXT: arith.addi
    // CHECK-NEXT: cf.br
  }
  return 0;
}

search(3);
