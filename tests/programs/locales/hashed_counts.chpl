// An associative domain over all the locales, which tasks on any of them change.
use BlockDist, HashedDist;

record byLength {
  proc this(word: string, targets: [] locale) do return word.size % targets.size;
}

var Words: domain(string) dmapped new hashedDist(idxType = string, mapper = new byLength());
var Counts: [Words] int;
for word in "the rain in spain stays in the plain a".split() {
  Words += word;
  Counts[word] += 1;
}
var Homes: [Words] int;
forall (home, word) in zip(Homes, Words) do home = here.id;
Words -= "stays";
for word in Words.sorted() do writeln(word, " ", Counts[word], " ", Homes[word], " ", Counts[word].locale.id);
writeln(Words.contains("stays"), " ", Words.contains("a"), " ", + reduce Counts);

var Squares: domain(int) dmapped new hashedDist(idxType = int);
forall i in blockDist.createDomain(-200..200) with (ref Squares) do Squares += i * i;
const Roots = [square in Squares] sqrt(square): int;
var used: [LocaleSpace] atomic int;
forall square in Squares do used[here.id].add(1);
writeln(Squares.size, " ", + reduce Roots, " ", Roots[144], " ", && reduce (used.read() > 20));

// Two domains with the same indices, in different orders.
var Backwards: domain(int) dmapped new hashedDist(idxType = int, targetLocales = Locales[1..]);
for i in 0..200 by -1 do Backwards += i * i;
var Copies: [Backwards] int = Roots;
writeln(&& reduce [(root, copy) in zip(Roots, Copies)] (root == copy), " ", min reduce [Copies] here.id);
