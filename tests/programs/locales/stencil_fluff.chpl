// Two locales and `stencilDist`: a neighbour's edge is a cached copy until `updateFluff`.
use StencilDist;

const Space = {1..8};
const D = Space dmapped new stencilDist(Space, fluff = (1,));
var U: [D] int;

proc report(title: string) {
  on Locales[0] do writeln(title, ": locale ", here.id, " sees U[5] = ", U[5]);
  on Locales[numLocales - 1] do writeln(title, ": locale ", here.id, " sees U[4] = ", U[4]);
}

forall i in D do U[i] = i;
U.updateFluff();
report("fresh");

forall u in U do u *= 10;
report("stale");

U.updateFluff();
report("updated");
