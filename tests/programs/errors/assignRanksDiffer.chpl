// Arrays of different ranks cannot be assigned.
var A: [1..4] int, B: [1..2, 1..2] int;
A = B;
