// `noinit` may be the value in a split initialisation.
var A: [1..3] int;
A = noinit;
A = 1..3;
writeln(A);
