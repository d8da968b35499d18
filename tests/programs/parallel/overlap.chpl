// Each element of a promoted statement is computed from the values that the program gave it.
var A = [1, 2, 3, 4];
A = A / A[3] + A;
A -= min reduce A;
writeln(A);
A += A[1];
writeln(A);
A = A * (+ reduce A);
writeln(A);
proc reversed(X) { var R: X.type = [i in X.domain] X[X.domain.high - i]; return R; }
A = reversed(A) + 1;
writeln(A);
var B: [1..3] int = 1..3;
proc shifted(X: [] int) do return X + 1;
B = shifted(shifted(B));
writeln(B, " ", shifted(B).domain);
