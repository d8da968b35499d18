// `noinit` is not a value.
var A: [1..3] int = 1;
A = noinit;
