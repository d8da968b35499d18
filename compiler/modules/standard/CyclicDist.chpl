// Indices dealt to the locales in turn.

public use ChapelDistribution;

record cyclicDist {
  param rank: int;
  type idxType = int;
  var targets = new targetGrid(rank);
  var start: rank * int;

  proc type layout type do return chpl_boxLayout;
  proc type dealing param do return chpl_dealing.strides;
  proc type hasOneBox param do return true;
  proc type fitting(d: domain(?), locales: [] locale) do return new cyclicDist(d.lowBound, locales);

  proc init(param rank: int, type idxType = int) {
    this.rank = rank;
    this.idxType = idxType;
  }

  proc init(startIdx, targetLocales: [] locale = Locales, dataParTasksPerLocale = 0,
            dataParIgnoreRunningTasks = false, dataParMinGranularity = 1) {
    rank = chpl_rankOf(startIdx.type);
    idxType = chpl_idxTypeOf(startIdx.type);
    targets = new targetGrid(rank, targetLocales);
    start = chpl_coordinates(rank, startIdx);
    init this;
    for param d in 0..<rank do start(d) = mod(start(d), targets.shape(d));
  }

  inline proc dsiOwner(in i) {
    for param d in 0..<rank do i(d) = mod(i(d) - start(d), targets.shape(d));
    return targets.targetAt(i);
  }

  iter dsiBoxes(target: int, bounds) {
    const turn = targets.coordinatesOf(target);
    var box: rank * range(strides = strideKind.positive);
    for param d in 0..<rank do box(d) = bounds(d) by targets.shape(d): uint align start(d) + turn(d);
    yield box;
  }
}
