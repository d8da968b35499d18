// Three locales and a `blockDist` that does not divide evenly: `localSubdomain`, `idxToLocale`, where a `forall` runs.
use BlockDist;

const Dist = new blockDist({1..10});
const D = Dist.createDomain(1..10);
var Ran: [D] int;

forall i in D do Ran[i] = here.id;
writeln(Ran);
writeln(for i in D do Ran[i].locale.id);
writeln(for i in (-5, 4, 5, 8, 50) do Dist.idxToLocale(i).id);

for loc in Locales do on loc do writeln(here.id, " owns ", D.localSubdomain());
writeln(Ran.localSubdomain(Locales[numLocales - 1]));

// Indices outside the bounding box belong to the nearest block.
const Padded = Dist.createDomain(-1..12);
var Edge: [Padded] int;
forall e in Edge do e = here.id;
writeln(Edge);
