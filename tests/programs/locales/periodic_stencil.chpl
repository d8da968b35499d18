// A periodic `stencilDist` on one locale: a pulse that is carried past the end of a ring.
use StencilDist;

const Ring = stencilDist.createDomain({0..<5}, fluff = (1,), periodic = true);
var U, Next: [Ring] int;
U[3] = 1;

for 1..3 {
  U.updateFluff();
  forall i in Ring do Next[i] = U[i - 1];
  forall (u, next) in zip(U, Next) do u = next;
  writeln(U);
}
