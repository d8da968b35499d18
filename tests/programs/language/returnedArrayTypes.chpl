var D = {1..2};
proc field type do return [D] int;
proc row(n: int) type do return [1..n] real;
proc ragged(n: int) type do return [1..n][0..1] int;
proc same(type t) type do return t;

var A: field, B: row(3), C: ragged(2), E: same([1..2] bool);
D = {1..4};
C[2][1] = 7;
writeln(A, " | ", B, " | ", C, " | ", E);

const table = [proc(x: int) { return x + 1; }, proc(x: int) { return x * x; }];
proc half(x: int) do return x / 2;
var nothingYet: table.eltType;
writeln(table[1](5), " ", half, " ", half: string, " ", nothingYet);
