proc same(ref x) ref do return x;

var A: [1..3] int;
ref Shifted = same(A.reindex(0..2));
Shifted[1] = 7;
same(A[3..3]) += 1;
writeln(A);
