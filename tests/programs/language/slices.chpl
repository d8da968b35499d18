// A slice aliases its array and keeps its indices; initialising a variable from one copies.
var A: [1..8] int = 1..8;
writeln(A[3..5], "|", A[..2], "|", A[7..], "|", A[1..8 by 3], "|", A[5..4], "|", A # 2);
ref Middle = A[3..6];
var Copy = A[3..6];
Middle[3] = 0;
writeln(A[3], Copy[3], Middle.domain, Copy.domain);
A[2..8 by 2] = -1;
A[1..2] = A[7..8];
writeln(A);
writeln(A[1..8 by 2][3..7 by 4], "|", A[2..7][3..5][5]);

var Reversed: [1..8] int = A[1..8 by -1];
writeln(Reversed);

var M: [1..3, 1..4] int = [(i, j) in {1..3, 1..4}] 10 * i + j;
writeln(M[2, ..], "|", M[.., 3], "|", M[2, ..].rank, M[.., 3].domain);
writeln(M[2..3, 1..4 by 3]);
M[.., 1] = M[1, 2..4];
M[{2..3, 3..4}] += 100;
writeln(M);
M[1, ..] <=> M[3, ..];
writeln(M[.., 4]);

var Cube: [0..1, 0..2, 0..3] int = [(i, j, k) in {0..1, 0..2, 0..3}] 100 * i + 10 * j + k;
writeln(Cube[.., 1, 2..]);
writeln(Cube[1, .., ..][.., 3]);

proc tail(X) do return X[X.domain.low + 1..];
var Tail = tail(Copy);
Tail = 0;
writeln(Copy);
proc ends(X: [] int) do return (X.first, X.last, X.size);
writeln(ends(M[.., 2]), ends(A[1..8 by 4]));
