param root = sqrt(0.25), bits = (1.0).transmute(uint), length = abs(3.0 + 4.0i);
var narrow: real(32) = -2;
writef("%r %xu %r %xu\n", root, bits, length, narrow.transmute(uint(32)));

var Flat = [i in 0..<6] i;
ref Table = reshape(Flat, 1..2, 1..3);
Table[2, ..] *= 10;
var Kept = reshape(Table, 1.., copy = true);
Flat[0] = -1;
writeln(Table, "\n", Kept, " ", Kept.domain);
writeln([1.5, 2.5]: [1..4 by 2] int);

var Wide: [1..2, 1..3] int;
writeln(reshape(Wide, 1..3, 1..2, checkDims = false).shape);
reshape(Wide, 1..3, 1..2);
