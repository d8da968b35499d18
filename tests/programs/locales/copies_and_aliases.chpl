// A locale's copy of another's elements hides no alias, and overtakes no earlier store.
use BlockDist, CyclicDist;
config const n = 6;
proc main() {
  const Dealt = blockDist.createDomain({0..<n});
  var Seen: [Dealt] int, Whole: [0..<2 * n] int;
  ref Even = Whole[0..<2 * n by 2];
  forall i in Dealt {
    Even[2 * i] = 7;
    Seen[i] = Whole[2 * i];
  }
  writeln(Seen);

  var Twice: [Dealt] int, Source: [0..<n] int = 2;
  for twice in Twice do twice = 1;
  forall i in Source.domain do Twice[i] = Source[i];
  writeln(Twice);
}
