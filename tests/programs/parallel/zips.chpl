// Zippered loops pair their iterands by position.
var A: [1..4] int, B: [0..9 by 3] real = [1.5, 2.5, 3.5, 4.5];
forall (a, b, i) in zip(A, B, 10..) do a = b: int + i;
writeln(A);
forall (i, j) in zip(1..4, 1..8 by -2) do A[i] = j;
writeln(A);
foreach pair in zip(A.domain, B.domain) do A[pair(0)] = pair(1);
writeln(A);
forall (low, high) in zip(A[1..2], A[3..4]) do low <=> high;
writeln(A);
forall (a, square) in zip(A, [i in 1..4] i * i) do a = square;
writeln(A);
for (a, down) in zip(A, ..0 by -5) do write(a + down, ";");
writeln();

var Grid: [1..2, 1..3] int, Other: [0..1, 5..7] int = 100;
forall (cell, (i, j), other) in zip(Grid, Other.domain, Other) do cell = other + 10 * i + j;
writeln(Grid);
for (x, y) in zip((1, 2), (3, 4)) do write(x * y, ";");
writeln();
