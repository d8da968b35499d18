// A promotion or a forall expression that a parallel loop consumes uses the parallel overloads.
iter counts(n: int) { writeln("serial"); for i in 1..n do yield i; }
iter counts(param tag: iterKind, n: int) where tag == iterKind.leader { writeln("leader"); yield (0..<n,); }
iter counts(param tag: iterKind, n: int, followThis) where tag == iterKind.follower do for i in followThis(0) do yield i + 1;
proc square(x: int) do return x * x;

var total: atomic int, A: [1..3] int;
proc count(x: int) do total.add(x);
count(counts(3));
count([(i, j) in zip(counts(3), 4..6)] i * j);
writeln(total);
writeln(+ reduce square(counts(3)));
A = square(counts(3));
writeln(A);
writeln(+ reduce for i in counts(3) do i);

// What is written before an iterator's own output stays before it.
writeln("before ", counts(2));
