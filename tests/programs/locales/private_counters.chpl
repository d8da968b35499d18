// Four locales, `PrivateSpace` and `allLocalesBarrier`: a sum by recursive doubling.
use PrivateDist, AllLocalesBarriers;

var Partial: [PrivateSpace] int;

coforall loc in Locales with (ref Partial) do on loc {
  Partial[here.id] = 10 ** here.id;
  var distance = 1;
  while distance < numLocales {
    allLocalesBarrier.barrier();
    const incoming = if here.id >= distance then Partial[here.id - distance] else 0;
    allLocalesBarrier.barrier();
    Partial[here.id] += incoming;
    distance *= 2;
  }
}

for id in 0..<numLocales do writeln(Partial[id], " on ", Partial[id].locale.id);
