// Ways of dealing that several distributions share.

public use ChapelDistribution;

// A box that is cut into a grid of blocks, as evenly as can be. The outer ones reach on without end.
record chpl_blocks {
  param rank: int;
  var low, size: rank * int;

  proc init(param rank: int) do this.rank = rank;

  proc init(box: domain(?)) {
    rank = box.rank;
    low = chpl_coordinates(rank, box.low);
    size = chpl_coordinates(rank, box.high);
    init this;
    for param d in 0..<rank do size(d) = max(size(d) - low(d) + 1, 0);
  }

  inline proc owner(targets, i: rank * int) {
    var block: rank * int;
    for param d in 0..<rank {
      const inside = max(min(i(d) - low(d), size(d) - 1), 0);
      block(d) = inside * targets.shape(d) / max(size(d), 1);
    }
    return targets.targetAt(block);
  }

  proc block(targets, target: int, in bounds: rank * range) {
    const block = targets.coordinatesOf(target), last = targets.coordinatesOf(owner(targets, low + size));
    for param d in 0..<rank {
      const count = targets.shape(d), k = block(d);
      const start = low(d) + (size(d) * k + count - 1) / count;
      const end = low(d) + (size(d) * (k + 1) + count - 1) / count;
      bounds(d) = if k > last(d) then 1..0
                  else bounds(d)[(if k == 0 then min(int) else start)..(if k == last(d) then max(int) else end - 1)];
    }
    return bounds;
  }

  proc box(type idxType) {
    var ranges: rank * range(idxType);
    for param d in 0..<rank do ranges(d) = low(d): idxType..#size(d);
    return {(...ranges)};
  }
}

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

// An index for each of the `targets`, which is that one's own.
inline proc chpl_eachOf(targets) do
  return {0..<targets.size} dmapped new privateDist(new targetGrid(1, targets.number, (targets.size,)));
