// A step of a stencil costs one request for each other locale and one fetch for each edge, at any size.
use BlockDist, CommDiagnostics;

proc traffic(n: int, steps: int) {
  const D = blockDist.createDomain({0..<n, 0..<n}), Inner = D.expand(-1);
  var U, V: [D] real;

  proc step() {
    forall (i, j) in Inner do V[i, j] = (U[i - 1, j] + U[i + 1, j] + U[i, j - 1] + U[i, j + 1]) / 4;
    U <=> V;
  }

  // The first steps also ask where the neighbours' blocks are.
  for 1..2 do step();
  resetCommDiagnostics();
  startCommDiagnostics();
  for 1..steps do step();
  stopCommDiagnostics();
  const counts = getCommDiagnostics();
  return (+ reduce counts.get, + reduce counts.put, + reduce counts.execute_on_nb);
}

writeln(traffic(16, 10));
writeln(traffic(200, 10));
