// The message names the dimension at fault.
var A: [1..3, 1..3] int;
writeln(A[4, 1]);
