// Arrays over a distributed domain keep the elements that stay, and the new ones go to their owners.
use BlockDist;

var D: domain(1) dmapped new blockDist({1..6}) = {1..4};
var A: [D] int = [i in D] 10 * i, Names: [D] string = [i in D] "n" + i: string;

D = {3..6};
Names[6] = "last";
writeln(A, " ", for a in A do a.locale.id);
writeln(",".join(Names));
writeln(+ scan A);
