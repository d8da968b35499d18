// Four locales that take work from one atomic counter and add to atomics that live elsewhere.
use BlockDist;

config const jobs = 200, bins = 8;

var nextJob, arrived: atomic int;
var total: atomic real;
var Histogram = blockDist.createArray(0..<bins, atomic int);

coforall loc in Locales with (ref Histogram) do on loc {
  arrived.add(1);
  arrived.waitFor(numLocales);
  while true {
    const job = nextJob.fetchAdd(1);
    if job >= jobs then break;
    total.add(0.25 * job);
    Histogram[(job * job + job / 3) % bins].add(1);
  }
}

writeln("tickets: ", nextJob.read());
writeln("total: ", total.read());
for h in Histogram do writeln(h.read(), " on ", h.locale.id);
