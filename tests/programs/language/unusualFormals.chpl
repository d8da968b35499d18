// A tuple of names promotes, a `ref` formal may have a default, and a method may stand in for a field.
proc product((a, b)) do return a * b;
writeln(product([(2, 3), (4, 5)]));

proc tally(n: int, ref total = 100) {
  total += n;
  return total;
}
var mine = 1;
writeln(tally(5), " ", tally(5, mine), " ", mine);

class Counted {
  var x, writes: int;
  proc x ref { writes += 1; return x; }
  proc x do return x;
}
const counted = new Counted();
counted.x = 7;
writeln(counted.x, " ", counted.writes);

module Outer { module Inner { proc name() do return "of Outer"; } }
module Other { module Inner { proc name() do return "of Other"; } }
use Other;
{
  import Outer.Inner;
  writeln(Inner.name());
}
