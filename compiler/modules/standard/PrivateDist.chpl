// An index for each locale, which is that locale's own.

public use ChapelDistribution;

record privateDist {
  var targets = new targetGrid(1);

  proc type layout type do return chpl_boxLayout;
  proc type dealing param do return chpl_dealing.blocks;
  proc type hasOneBox param do return true;
  proc rank param do return 1;

  proc wholeDomain do return {0..<targets.size};
  inline proc dsiOwner(i) do return i(0);
  iter dsiBoxes(target: int, bounds) do yield (bounds(0)[target..target],);
}

const PrivateSpace = LocaleSpace dmapped new privateDist();
