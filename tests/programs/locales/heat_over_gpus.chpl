// A stencil over a plain `blockDist` of all the GPUs runs as kernels, and agrees with a serial one.
use BlockDist;

config const n = 23, steps = 5;

const perNode = here.gpus.size;
const Cards = for k in 0..<numLocales * perNode do Locales[k / perNode].gpus[k % perNode];
const D = blockDist.createDomain({0..<n, 0..<n}, Cards), Inner = D.expand(-1);
var U, V: [D] real;
var P, Q: [0..<n, 0..<n] real;

@assertOnGpu forall (i, j) in D do U[i, j] = (i * i + 3 * j) % 101;
for (i, j) in P.domain do P[i, j] = (i * i + 3 * j) % 101;
V = U;
Q = P;

for 1..steps {
  @assertOnGpu forall (i, j) in Inner do
    V[i, j] = 0.25 * ((U[i - 1, j] + U[i + 1, j]) + (U[i, j - 1] + U[i, j + 1]));
  U <=> V;
  for (i, j) in P.domain.expand(-1) do
    Q[i, j] = 0.25 * ((P[i - 1, j] + P[i + 1, j]) + (P[i, j - 1] + P[i, j + 1]));
  P <=> Q;
}

const Gathered: [P.domain] real = U;
writeln(Gathered.equals(P));
