// Which overload a call gets, and how its actuals convert.
// RUN: belfry --emit=typed --no-checks %s | FileCheck %s

proc f(x: int(32)) { }
proc f(x: real) { }
record box { var n: int; proc ref get() ref do return n; proc get() do return n; }

// CHECK-LABEL: proc chpl__init_overloads
// CHECK:         f((small: int(32)))
// CHECK-NEXT:    f#2((wide: real(64)))
// CHECK-NEXT:    f#2(2.5)
// CHECK-NEXT:    get#2(b) := get(b)
var small: int(8), wide: int, b: box;
f(small);
f(wide);
f(2.5);
b.get() = b.get();

// CHECK: proc f(borrowed const x: int(32))
// CHECK: proc f#2(borrowed const x: real(64))
// CHECK: proc get({{.+}}): int(64)
// CHECK: proc get#2({{.+}}): ref int(64)
