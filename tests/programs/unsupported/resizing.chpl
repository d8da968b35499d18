// Resizing an array by assigning to its domain.
var D = {1..2};
var A: [D] int;
D = {1..4};
writeln(A);
