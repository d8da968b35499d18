// How each formal is stored: by value, by reference, or as a tuple that refers.
// RUN: belfry --emit=typed --no-checks %s | FileCheck %s

record big { var name: string; }
record small { var n: int; }

// CHECK: proc plain(borrowed const n: int(64), b: const ref big, borrowed var A: [{{.+}}] int(64))
proc plain(n: int, b: big, A: [] int) { }

// CHECK: proc intents(var kept: big, changed: ref int(64), seen: const ref int(64))
proc intents(in kept: big, ref changed: int, const ref seen: int) { }

// A `this` with no intent is a reference only if the method changes it.
// CHECK: proc read(borrowed var this: small)
// CHECK: proc bump(this: ref small)
proc small.read() do return n;
proc small.bump() do n += 1;

// Only the array that the body changes is a mutable reference.
// CHECK: proc parts(borrowed const t: (const ref small,int(64),ref [{{.+}}] int(64)))
proc parts(t) do t(2)[0] = t(1);

// CHECK: proc view(borrowed var A: {{.+}}): const ref int(64)
proc view(A: [] int) const ref do return A[0];

var b: big, s: small, n = 0, A = [1];
plain(n, b, A);
intents(b, n, n);
s.read();
s.bump();
parts((s, n, A));
view(A);
