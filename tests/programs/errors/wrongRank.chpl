// An array needs one index for each dimension.
var A: [1..2, 1..2] int;
writeln(A[1]);
