// Only a virtual call of a method that something overrides goes through a dispatcher.
// RUN: belfry --emit=typed --no-checks %s | FileCheck %s

class Shape { proc sides() do return 0; proc id() do return 1; }
class Square: Shape { override proc sides() do return super.sides() + 4; }

// CHECK-LABEL: proc chpl__init_dispatch
// CHECK:         writeln([[DISPATCHER:sides#[0-9]+]](@Borrow(shape)), id(@Borrow(shape)))
const shape: owned Shape = new Square();
writeln(shape.sides(), shape.id());

// CHECK:       return (sides(@Upcast(this)) + 4)
// CHECK:       proc [[DISPATCHER]](
// CHECK-NEXT:    if chpl_hasClass(this) {
// CHECK:         return sides(this)
