// Each copy is explicit, and the last one of a local is a move.
// RUN: belfry --emit=typed --no-checks %s | FileCheck %s

proc keep(in text: string) { }

// CHECK-LABEL: proc last
// CHECK:         keep(copy(text))
// CHECK-NEXT:    keep(move(text))
proc last(in text: string) { keep(text); keep(text); }

// CHECK-LABEL: proc aliased
// CHECK:         keep(copy(text))
proc aliased(in text: string) { const ref other = text; keep(text); writeln(other); }

// CHECK-LABEL: proc captured
// CHECK:         keep(copy(text))
proc captured(in text: string) { proc show() do writeln(text); keep(text); show(); }

// CHECK-LABEL: proc perTask
// CHECK:         var second: string = copy(first)
proc perTask() { forall i in 1..2 with (var first = "a", var second = first) do writeln(first, second); }

// CHECK-LABEL: proc inTask
// CHECK:         keep(move(own))
proc inTask() { begin { var own = "a"; keep(own); } }

// CHECK-LABEL: proc paired
// CHECK:         first(referring(text, 1))
proc first(pair) do writeln(pair(0));
proc paired(text: string) do first((text, 1));

last("a");
aliased("b");
captured("c");
perTask();
inTask();
paired("d");
