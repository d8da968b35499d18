// Every replicand has elements of its own, and keeps them when the domain is resized.
use ReplicatedDist, ReplicatedVar;

record item { var name = "none", weight = 2.5; }

var D = {0..1} dmapped new replicatedDist();
var Items: [D] item, Rows: [D] [1..3] int;
Items[1].name = "first";
on Locales[1] do Items[1].name = "one";
on Locales[2] do Rows[1][2] = 7;
D = {1..2};
for loc in Locales do on loc do writeln(here.id, ": ", Items);
for loc in Locales do on loc do writeln(Rows[1]);

var x: [rcDomain] int, all: [LocaleSpace] int;
rcReplicate(x, 10);
for loc in Locales do on loc do rcLocal(x) += here.id;
rcCollect(x, all);
writeln(all);
