// A sparse domain keeps its indices sorted, and its arrays have one more value for all the others.
const Dense = {1..3, 1..3};
iter diagonal() do for i in 1..3 by -1 do yield (i, i);
var Some: sparse subdomain(Dense) = diagonal(), A: [Some] int;
forall (i, j) in Some do A[i, j] = 10 * i + j;
A.IRV = -1;
Some += (2, 1);
Some -= (3, 3);
write(Some, A);
writeln((A[2, 1], A[1, 3], A[(2, 2)], + reduce A, Some.size, Some.shape, Some.contains(3, 3)));

var Line: sparse subdomain({1..9}), B: [Line] real;
Line = (8, 2, 5);
B = 1.5;
Line.bulkAdd([3, 2]);
writeln(Line, " ", B, " ", Line.first, " ", Line.high, " ", B[9]);
A[3, 1] = 0;
