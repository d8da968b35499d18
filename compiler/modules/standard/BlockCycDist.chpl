// Blocks of indices dealt to the locales in turn.

public use ChapelDistribution;

record blockCycDist {
  param rank: int;
  type idxType = int;
  var targets = new targetGrid(rank);
  var start: rank * int;
  var blocksize = chpl_coordinates(rank, 1);

  proc type layout type do return chpl_boxLayout;
  proc type dealing param do return chpl_dealing.blocks;
  proc type hasOneBox param do return false;

  proc init(param rank: int, type idxType = int) {
    this.rank = rank;
    this.idxType = idxType;
  }

  proc init(startIdx, blocksize, targetLocales: [] locale = Locales, dataParTasksPerLocale = 0) {
    rank = chpl_rankOf(startIdx.type);
    idxType = chpl_idxTypeOf(startIdx.type);
    targets = new targetGrid(rank, targetLocales);
    start = chpl_coordinates(rank, startIdx);
    this.blocksize = chpl_coordinates(rank, blocksize);
    init this;
    for size in this.blocksize do if size < 1 then halt("a block's size must be positive");
  }

  inline proc blockOf(d: int, i: int) do return (i - start(d) - mod(i - start(d), blocksize(d))) / blocksize(d);

  inline proc dsiOwner(in i) {
    for param d in 0..<rank do i(d) = mod(blockOf(d, i(d)), targets.shape(d));
    return targets.targetAt(i);
  }

  iter dsiBoxes(target: int, bounds) {
    const turn = targets.coordinatesOf(target);
    var own: rank * range(strides = strideKind.any), box = bounds;
    for param d in 0..<rank do
      own(d) = blockOf(d, bounds(d).low)..blockOf(d, bounds(d).high) by targets.shape(d) align turn(d);
    for block in {(...own)} {
      const numbers = chpl_coordinates(rank, block);
      for param d in 0..<rank do box(d) = bounds(d)[start(d) + numbers(d) * blocksize(d)..#blocksize(d)];
      yield box;
    }
  }
}
