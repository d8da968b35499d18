// A copy of every index on each locale. It has no rank, and so maps domains of any.

public use ChapelDistribution;

record replicatedDist {
  var targets: targetGrid(1);

  proc type layout type do return chpl_boxLayout;
  proc type dealing param do return chpl_dealing.copies;
  proc type hasOneBox param do return true;

  proc init(targetLocales: [] locale = Locales) do
    targets = new targetGrid(1, reshape(targetLocales, {0..<targetLocales.size}));

  inline proc dsiOwner(i) do return max(targets.targetOf(here), 0);
  iter dsiBoxes(target: int, bounds) do yield bounds;
}

inline proc _array.replicand(loc: locale) ref do return chpl_tile(this, replicandOf(this, loc));

private proc replicandOf(a: [], place: locale) {
  const target = a.domain.distribution.targets.targetOf(place);
  if target < 0 then halt("this array has no replicand on ", place);
  return target;
}
