// Arrays are values: their literals, initialisation, indexing, queries and printing.
var A = [10, 20, 30], B = A;
B[0] = 1;
writeln(A, "|", B, "|", A.domain, "|", [1, 2.5], "|", ["a", "b",]);
var Shifted: [-1..1] real = A, Counted: [1..3] int = 4..6, Filled: [1..2] string = "x", Tupled: [1..2] int = (7, 8);
writeln(Shifted, "|", Counted, "|", Filled, "|", Tupled, "|", Shifted[-1]);
writeln((A.size, A.rank, A.first, A.last, A.eltType: string, A.isEmpty(), A.shape, A.indices));

var Grid: [0..1, -1..1] int;
for (i, j) in Grid.domain do Grid[i, j] = 10 * i + j;
writeln(Grid);
const corner = (1, 1);
writeln(Grid[corner], " ", Grid(0, -1), " ", Grid.dim(1));

var Cube: [1..2, 1..2, 1..2] int;
for (cell, n) in zip(Cube, 1..) do cell = n;
writeln(Cube);
var Four: [1..2, 0..2, -1..0, 3..9 by 3] int;
for (cell, n) in zip(Four, 0..) do cell = n;
writeln(Four[2, 1, 0, 6], " ", Four.size);

var Sparse: [1..9 by 4] int = [1, 2, 3], Empty: [1..0] real;
writeln(Sparse[5], "[", Empty, "]", Empty.size);
var Backwards: [1..3 by -1] int;
for (cell, n) in zip(Backwards, 1..) do cell = n;
writeln(Backwards[3], Backwards[1]);

var Nested: [1..2] [1..3] int;
Nested[1][2] = 5;
Nested[2] = Nested[1] + 1;
writeln(Nested);
var Flags: [1..3] bool, Pairs: [1..2] (int(8), real);
Flags[2] = true; Pairs[2](1) = 0.5;
writeln(Flags, " ", Pairs);

A <=> B;
writeln(A, "|", B, "|", A.equals(B), "|", A == B);
writeln(A.count(20));
writeln(reshape([1, 2, 3, 4], {1..2, 1..2}));
var FromTuples: [1..2, 1..2] int = ((1, 2), (3, 4));
writeln(FromTuples);
