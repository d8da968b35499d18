// Indexing outside an array halts, after earlier output.
var A: [1..10] int;
writeln("before");
A[11] = 1;
