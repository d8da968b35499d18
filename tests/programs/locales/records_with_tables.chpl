// The copy of a record has a distributed table of its own, which its arrays follow.
use BlockDist, HashedDist;

const Dense = blockDist.createDomain(1..12);

record store {
  var Keys: domain(int) dmapped new hashedDist(idxType = int);
  var Values: [Keys] int;
  var Some: sparse subdomain(Dense);
  var Weights: [Some] int;

  proc ref put(i: int) {
    Keys += i;
    Some += i;
    (Values[i], Weights[i]) = (i, 10 * i);
  }

  proc show() do writeln(Keys.size, " ", + reduce Values, " ", + reduce Weights);
}

var original: store;
for i in 2..9 do original.put(i);
var copied = original, assigned: store;
assigned = original;
original.put(1);
copied.put(12);
for each in (original, copied, assigned) do each.show();
