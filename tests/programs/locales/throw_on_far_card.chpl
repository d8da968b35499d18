// A kernel on another locale's GPU throws to the loop's own locale.
use BlockDist;
class Refusal: Error { var code: int; }
config const limit = 7;
const Cards = for l in Locales do l.gpus[0];
try {
  forall i in blockDist.createDomain({1..8}, Cards) do if i > limit then throw new Refusal(i);
} catch e: TaskErrors { for x in e do writeln((x: borrowed Refusal?)!.code); }
