// Four locales and `CopyAggregation`: a scatter by a permutation, and the gather that undoes it.
use BlockDist, CopyAggregation;

config const n = 12;

const D = blockDist.createDomain(0..<n);
const Target: [D] int = [i in D] (5 * i + 3) % n;
var Scattered, Gathered: [D] int;

forall (i, t) in zip(D, Target) with (var agg = new DstAggregator(int), ref Scattered) do
  agg.copy(Scattered[t], 100 * here.id + i);
writeln(Scattered);

forall (g, t) in zip(Gathered, Target) with (var agg = new SrcAggregator(int)) do
  agg.copy(g, Scattered[t]);
writeln(Gathered);
