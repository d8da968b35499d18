// Stealing, blocks in turn, weighted samples and versions.
use DynamicIters, Random, RangeChunk, Version;

var visits: [1..7, 1..101] atomic int;
forall i in adaptive(c = visits.domain, numTasks = 4, parDim = 1) do visits[i].add(1);
forall i in adaptive(1..0) do writeln("never");
writeln(methodStealing, " ", && reduce (visits.read() == 1));
for block in blockCyclicChunks(1..15, blockSize = 2, tid = 3, nTasks = 4) do writeln(block);

var stream = new randomStream(real, seed = 5), counts: [1..3] int;
for x in stream.sample(r = 1..3, 40_000, weights = [1, 0, 3], withReplacement = true) do
  counts[x] += 1;
writeln(abs(counts[1] - 10_000) < 500, " ", counts[2], " ",
        + reduce stream.sample([1, 10, 100, 1000], 3, [0.1, 5.0, 0.0, 2.0]));
try { stream.sample(1..2, 2, [1, 0]); } catch error { writeln(error.message()); }

var v: version = new versionValue(1, 2, 4, "abc");
writeln(v, " ", v < new versionValue(1, 2, 4));
try { writeln(v < new version(1, 2, 4, "def")); } catch error { writeln(error); }
