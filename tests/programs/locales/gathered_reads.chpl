// A `SrcAggregator` fetches thousands of elements in a message.
use BlockDist, CommDiagnostics, CopyAggregation;

config const n = 20_000;
const D = blockDist.createDomain(0..<n), Squares = [i in D] i * i;
var Reversed: [D] int;
startCommDiagnostics();
forall (r, i) in zip(Reversed, D) with (var agg = new SrcAggregator(int)) do agg.copy(r, Squares[n - 1 - i]);
stopCommDiagnostics();
writeln(&& reduce [i in D] (Reversed[i] == (n - 1 - i) ** 2));
writeln((+ reduce getCommDiagnostics().get) < n / 20);
