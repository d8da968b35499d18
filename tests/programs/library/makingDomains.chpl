// Domains and arrays that are made by procedures, some of which may throw.
use BlockDist;

writeln(makeRectangularDomain(2, 5), " ", makeRectangularDomain((1, 2), (3, 4), inclusive = false),
        " ", makeRectangularDomain(0, (1, 2)));

for D in [{1..3 by 1: uint}, {1..300 by 1: uint}, {1..3 by 2: uint}] do
  try { writeln(D.tryCast(domain(1, int(8)))); }
  catch e: IllegalArgumentError { writeln("does not fit"); }

const D = {1..3};
const Zeros = D.tryCreateArray(real), Words = D.tryCreateArray(string, "a" * 2);
const Squares = D.tryCreateArray(int, [i in D] i * i);
var Copy = Squares.tryCopy();
Copy[1] = 7;
writeln(Zeros, "; ", Words, "; ", Squares, "; ", Copy);

const Dealt = blockDist.createDomain(1..4).tryCreateArray(int, 1..4).tryCopy();
writeln(Dealt, " ", Dealt[4].locale == Locales.last, " ", isDmap(Dealt.domain.distribution));

proc attempt(Huge) {
  try { writeln(Huge.tryCreateArray(int).size); }
  catch e: ArrayOomError { writeln("no room"); }
  catch { writeln("another error"); }
}
attempt({1..2**50});
attempt({1..2**40, 1..2**40});
attempt(blockDist.createDomain(1..2**50));
