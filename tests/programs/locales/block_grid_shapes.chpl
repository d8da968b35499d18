// Four locales arranged as a square, as rows, as columns and as a subset, through `targetLocales`.
use BlockDist;

const Space = {1..4, 1..6};

proc show(title: string, targets: [] locale) {
  const D = Space dmapped new blockDist(Space, targetLocales = targets);
  var Owner: [D] int;
  forall o in Owner do o = here.id;
  writeln(title, " ", Owner.targetLocales().shape);
  writeln(Owner);
}

show("square", Locales);
show("rows", reshape(Locales, {0..<numLocales, 0..0}));
show("columns", reshape(Locales, {0..0, 0..<numLocales}));
show("upper half", Locales[numLocales / 2..]);
