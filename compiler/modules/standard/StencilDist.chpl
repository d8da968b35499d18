// Blocks of indices, each with fluff: copies of the elements around it, which `updateFluff` renews.

public use ChapelDistribution;
private use ChapelBlocks;

record stencilDist {
  param rank: int;
  type idxType = int;
  var targets = new targetGrid(rank);
  var blocks = new chpl_blocks(rank);
  var fluff: rank * int;
  var periodic: bool;

  proc type layout type do return chpl_boxLayout;
  proc type dealing param do return chpl_dealing.halos;
  proc type hasOneBox param do return true;
  proc type fitting(d: domain(?), locales: [] locale) do return new stencilDist(d, locales);

  proc init(param rank: int, type idxType = int) {
    this.rank = rank;
    this.idxType = idxType;
  }

  proc init(boundingBox: domain(?), targetLocales: [] locale = Locales, dataParTasksPerLocale = 0,
            dataParIgnoreRunningTasks = false, dataParMinGranularity = 1,
            param rank = boundingBox.rank, type idxType = boundingBox.idxType,
            fluff = chpl_coordinates(rank, 0), periodic = false) {
    this.rank = rank;
    this.idxType = idxType;
    targets = new targetGrid(rank, targetLocales);
    blocks = new chpl_blocks(boundingBox);
    this.fluff = chpl_coordinates(rank, fluff);
    this.periodic = periodic;
  }

  proc boundingBox do return blocks.box(idxType);
  inline proc dsiOwner(i) do return blocks.owner(targets, i);
  iter dsiBoxes(target: int, bounds) do yield blocks.block(targets, target, bounds);
}

inline proc type stencilDist.createDomain(dom: domain(?), targetLocales: [] locale = Locales,
                                          fluff: _tuple, periodic = false) do
  return dom dmapped new stencilDist(dom, targetLocales, fluff = fluff, periodic = periodic);

inline proc type stencilDist.createArray(dom: domain(?), type eltType,
                                         targetLocales: [] locale = Locales, fluff: _tuple,
                                         periodic = false) do
  return createArray(createDomain(dom, targetLocales, fluff, periodic), eltType);

proc _array.updateFluff() {
  if this.domain.chpl_dealt == chpl_dealing.halos {
    const map = this.domain.distribution, whole = {(...this.dims())};
    if map.periodic || map.targets.size > 1 then
      forall target in chpl_eachOf(map.targets) with (const in map, const in whole) do
        renew(chpl_tile(this, target), this, whole, map.chpl_box(whole, map.targets.localeOf(target)), map);
  }
}

// Fills the `tile` that holds `own` on each side of that.
private proc renew(ref tile: [], const ref a: [], whole: domain(?), own: domain(?), map) {
  param rank = whole.rank;
  var steps: rank * range, part = own.dims(), source = part;
  for param d in 0..<rank do steps(d) = -1..1;
  const turns = if map.periodic then {(...steps)} else {(...steps)}.expand(-1);
  if !own.isEmpty() then for side in {(...steps)} do for turn in turns {
    const sides = chpl_coordinates(rank, side);
    for param d in 0..<rank {
      const gap = abs(own.dim(d).stride), period = chpl_coordinates(rank, turn)(d) * whole.shape(d) * gap;
      const width = (map.fluff(d) * gap): own.idxType, inner = own.dim(d);
      const (low, high) = if sides(d) < 0 then (inner.low - width, inner.low - 1)
                          else if sides(d) > 0 then (inner.high + 1, inner.high + width)
                          else (inner.low, inner.high);
      source(d) = whole.dim(d)[(low - period): own.idxType..(high - period): own.idxType];
      part(d) = source(d).translate(period: own.idxType);
    }
    if sides != chpl_coordinates(rank, 0) && !{(...part)}.isEmpty() {
      if __primitive("assigns bits", a.eltType) then __primitive("array copy", tile[(...part)], a[(...source)]);
      else for (copy, original) in zip(tile[(...part)], a[(...source)]) do copy = original;
    }
  }
}
