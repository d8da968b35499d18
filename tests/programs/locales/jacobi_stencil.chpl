// Four locales: Jacobi's method for Laplace's equation on a `stencilDist`, with a global test of convergence.
use StencilDist;

config const n = 6, tolerance = 1e-4;

const Grid = stencilDist.createDomain({0..n + 1, 0..n + 1}, fluff = (1, 1));
const Inner = Grid[1..n, 1..n];
var U, V: [Grid] real;

forall (i, j) in Grid do if i == 0 then U[i, j] = 1.0;

var sweeps = 0, change = 1.0;
while change > tolerance {
  U.updateFluff();
  change = 0.0;
  forall (i, j) in Inner with (max reduce change) {
    V[i, j] = (U[i - 1, j] + U[i + 1, j] + U[i, j - 1] + U[i, j + 1]) / 4;
    change = max(change, abs(V[i, j] - U[i, j]));
  }
  forall ij in Inner do U[ij] = V[ij];
  sweeps += 1;
}

U.updateFluff();
writeln("sweeps: ", sweeps);
for i in 1..n {
  for j in 1..n do writef("%8.4dr", U[i, j]);
  writeln();
}
