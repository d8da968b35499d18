// Each locale sums its own updates of an array, and sends those in one message.
use BlockDist, CommDiagnostics;

const D = blockDist.createDomain(0..<30_000);
var Central: [1..3] atomic int(32), Dealt: [blockDist.createDomain({0..1, 0..2})] atomic real;
Central[2].write(5);

startCommDiagnostics();
forall i in D with (ref Central, ref Dealt) {
  Central[1 + i % 3].add(1);
  Dealt[i % 2, i % 3].sub(0.5);
}
stopCommDiagnostics();
writeln(Central, "\n", Dealt);
writeln(getCommDiagnostics().amo);
