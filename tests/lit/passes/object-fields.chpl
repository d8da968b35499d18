// RUN: belfry --fast --emit=par %s | belfry-opt --through=outline | FileCheck %s

class Cell { var scale, last: int; var next: unmanaged Cell?; }

// A field that is only read is passed by value, and one that is written by reference.
// CHECK-LABEL: func.func private @same_chpl
// CHECK: par.launch {{.*}} captures({{.*}}!par.ref<i64>
proc same(cell: Cell, ref A: [] int) {
  forall i in A.domain {
    A[i] = cell.scale;
    if i == 1 then cell.last = i;
  }
}

// CHECK: par.loop {{.*}}follows_pointers
// CHECK-LABEL: func.func private @chased_chpl
proc chased(cell: unmanaged Cell, ref A: [] int) {
  forall i in A.domain {
    var at = cell;
    for 1..i do at = at.next!;
    A[i] = at.scale;
  }
}

// The host reads the child's fields, if the object has them.
// CHECK-NOT: follows_pointers
// CHECK-LABEL: func.func private @overridden_chpl
// CHECK: arith.select
// CHECK: par.object
// CHECK: par.launch
class Base { proc value() do return 0; }
class Child: Base { var field = 1; override proc value() do return field; }
proc overridden(base: borrowed Base, ref A: [] int) do forall a in A do a = base.value();

var A: [1..4] int;
const cell = new unmanaged Cell();
same(cell, A);
chased(cell, A);
overridden(new Child(), A);
