// A lazy value is passed as a record, and a loop over that is the original loop.
// RUN: belfry --emit=typed --no-checks %s | FileCheck %s

iter upTo(n: int) do for i in 1..n do yield i;
proc walk(values) do for v in values do writeln(v);
proc stored(values: [] int) { }

// CHECK-LABEL: proc caller
// CHECK:         walk(referring(3))
// CHECK:         walk#2(referring(A, scale))
// CHECK:         stored(array(iterate upTo(3)))
proc caller(A: [] int, scale: int) {
  walk(upTo(3));
  walk(A * scale);
  stored(upTo(3));
}
caller([1], 2);

// CHECK:      proc walk(borrowed var values: iterator of int(64) holding (int(64)))
// CHECK:        for (const v: int(64) in iterate upTo(values.0))
// CHECK:      proc walk#2({{.+}} holding (const ref [{{.+}}] int(64), const ref int(64)))
// CHECK:        in [forall (%1: ref int(64) in values.0)] (%1 * values.1))
