// Blocks of indices, one for each locale.

public use ChapelDistribution;
private use ChapelBlocks;

// As a `sparseLayoutType`, it stands for the layout that a sparse domain has by default.
class DefaultDist { }

record blockDist {
  param rank: int;
  type idxType = int;
  // How each locale keeps its part of a sparse subdomain.
  type sparseLayoutType = unmanaged DefaultDist;
  var targets = new targetGrid(rank);
  var blocks = new chpl_blocks(rank);

  proc type layout type do return chpl_boxLayout;
  proc type dealing param do return chpl_dealing.blocks;
  proc type hasOneBox param do return true;
  proc type fitting(d: domain(?), locales: [] locale) do return new blockDist(d, locales);

  proc init(param rank: int, type idxType = int,
            type sparseLayoutType = unmanaged DefaultDist) {
    this.rank = rank;
    this.idxType = idxType;
    this.sparseLayoutType = sparseLayoutType;
  }

  proc init(boundingBox: domain(?), targetLocales: [] locale = Locales, dataParTasksPerLocale = 0,
            dataParIgnoreRunningTasks = false, dataParMinGranularity = 1,
            param rank = boundingBox.rank, type idxType = boundingBox.idxType,
            type sparseLayoutType = unmanaged DefaultDist) {
    this.rank = rank;
    this.idxType = idxType;
    this.sparseLayoutType = sparseLayoutType;
    targets = new targetGrid(rank, targetLocales);
    blocks = new chpl_blocks(boundingBox);
  }

  proc boundingBox do return blocks.box(idxType);
  inline proc dsiOwner(i) do return blocks.owner(targets, i);
  iter dsiBoxes(target: int, bounds) do yield blocks.block(targets, target, bounds);
}
