// Operands and arguments are evaluated once each, from left to right.
var calls = 0;
proc next() { calls += 1; return calls; }
var A: [1..9] int;

writeln(next() * 10 + next());
A[next()] += 5;
writeln(A[3], calls);
writeln([next(), next()], (next(), next()), next()..next());

// Each variable of a declaration shares one evaluation of the initialiser.
var a, b = next();
writeln((a, b, calls));

inline proc twice(x) do return x + x;
writeln(twice(next()), " ", max(next(), 0), " ", next() ** 2);
var B, C: [1..next()] int;
writeln(calls - B.size, C.size == B.size);

proc digits(tens, ones) do return 10 * tens + ones;
calls = 0;
writeln(digits(ones = next(), tens = next()));
for x in (A[3], A[4]) { A[4] = 9; write(x); }
writeln();
