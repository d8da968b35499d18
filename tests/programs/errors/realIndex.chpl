// An array is not indexed by a real.
var A: [1..2] int;
writeln(A[1.0]);
