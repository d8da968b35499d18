// Each locale scans its own block, and the result is distributed as the operand is.
use BlockDist, CyclicDist;

const D = blockDist.createDomain(1..10), Numbers: [D] int = D;
const Sums = + scan Numbers;
writeln(Sums);
writeln([sum in Sums] sum.locale.id);
const Digits: [D] int = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3];
writeln(max scan Digits);
writeln(+ scan Numbers[4..6]);
writeln(+ scan [i in D] (i == 1 || i % 2 == 0));
writeln(+ scan cyclicDist.createDomain(1..10));
