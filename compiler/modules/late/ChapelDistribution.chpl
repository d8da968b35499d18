// What the distributions share. `docs/clusters.md` has the interface that each of them implements.

public use ChapelDealtTable;

private extern proc belfry_targets_number(places: chpl_address, count: int): int;
private extern proc belfry_target(targets: int, target: int, ref place: locale);
private extern proc belfry_map_number(state: chpl_address, shape: chpl_address, owner: chpl_address,
                                      boxes: chpl_address, targets: int, fluff: chpl_address,
                                      rank: int, isElastic: int): int;
private extern proc belfry_boxes_add(list: chpl_address, first: int, step: int, count: int);
private extern proc belfry_array_tile(array: chpl_address, target: int): chpl_address;

// The locales that a distribution deals to, in a grid. A target is a position there, in row-major order.
record targetGrid {
  param rank: int;
  // Under which every node knows the locales; 0 for all the nodes.
  var number: int;
  var shape: rank * int;

  proc init(param rank: int) do init(rank, 0, squarest(rank, numLocales));

  proc init(param rank: int, number: int, shape: rank * int) {
    this.rank = rank;
    this.number = number;
    this.shape = shape;
  }

  proc init(param rank: int, locales: [] locale) {
    if locales.rank != 1 && locales.rank != rank then
      compilerError("specified target array of locales must equal 1 or distribution rank");
    if locales.size == 0 then halt("a distribution needs at least one target locale");
    this.rank = rank;
    number = numberOf(locales);
    shape = if locales.rank == rank then locales.shape else squarest(rank, locales.size);
  }

  inline proc size {
    var product = 1;
    for param d in 0..<rank do product *= shape(d);
    return product;
  }

  inline proc targetAt(coordinates: rank * int) {
    var target = 0;
    for param d in 0..<rank do target = target * shape(d) + coordinates(d);
    return target;
  }

  inline proc coordinatesOf(in target: int) {
    var coordinates: rank * int;
    for param d in 0..<rank by -1 do (coordinates(d), target) = (target % shape(d), target / shape(d));
    return coordinates;
  }

  inline proc localeOf(target: int) {
    var place: locale;
    belfry_target(number, target, place);
    return place;
  }

  // A GPU that is no target stands for its node. -1 if that is none either.
  proc targetOf(place: locale): int {
    if number == 0 then return place.id;
    for target in 0..<size do if localeOf(target) == place then return target;
    return if place.isGpu() then targetOf(place.parent) else -1;
  }

  proc locales {
    var ranges: rank * range;
    for param d in 0..<rank do ranges(d) = 0..<shape(d);
    var grid: [(...ranges)] locale;
    for (place, target) in zip(grid, 0..) do place = localeOf(target);
    return grid;
  }
}

private proc numberOf(locales: [] locale) {
  var number: int;
  on here.parent {
    const listed = for order in 0..<locales.size do locales[locales.domain.orderToIndex(order)];
    number = belfry_targets_number(__primitive("address", listed[0]), listed.size);
  }
  return number;
}

// Sides whose product is `count`, the longest first. Each prime factor goes to the shortest so far.
private proc squarest(param rank: int, in count: int) {
  var sides: rank * int, factor = 2;
  for param d in 0..<rank do sides(d) = 1;
  while count > 1 {
    while count % factor != 0 do factor += 1;
    count /= factor;
    sides(rank - 1) *= factor;
    for param d in 1..<rank by -1 do if sides(d) > sides(d - 1) then sides(d) <=> sides(d - 1);
  }
  return sides;
}

// An index, or a number for all dimensions, as a tuple of `int`.
inline proc chpl_coordinates(param rank: int, i) {
  var coordinates: rank * int;
  for param d in 0..<rank do coordinates(d) = (if isTuple(i) then i(d) else i): int;
  return coordinates;
}

proc chpl_rankOf(type i) param do return if isTupleType(i) then i.size else 1;
proc chpl_idxTypeOf(type i) type do return if isTupleType(i) then i(0) else i;

private proc deals(type t) param {
  if !chpl_isDistribution(t) then return false;
  else return t.dealing != chpl_dealing.whole;
}

// What the runtime asks

proc chpl_ownerOf(const ref map, const ref i): int do return map.dsiOwner(i);

proc chpl_listBoxes(const ref map, const ref spans, target: int, list: chpl_address) {
  var bounds: spans.size * range;
  for param d in 0..<spans.size {
    const (first, step, count) = spans(d);
    bounds(d) = first..first + step * (count - 1);
  }
  for box in map.dsiBoxes(target, bounds) do
    for param d in 0..<spans.size do belfry_boxes_add(list, box(d).low, abs(box(d).stride), box(d).size);
}

// Every node gets a copy of its bits.
proc const ref (record).chpl_numberFor(d: domain(?)) where deals(this.type) {
  if this.type.dealing != chpl_dealing.copies then if d.rank != this.rank then
    compilerError("a distribution of rank ", this.rank: string, " cannot map a domain of rank ",
                  d.rank: string);
  const fluff = chpl_coordinates(d.rank, if this.type.dealing == chpl_dealing.halos then this.fluff else 0);
  return belfry_map_number(
    __primitive("address", this), __primitive("shape of", this.type),
    __primitive("address of procedure", "chpl_ownerOf", this.type, d.rank * int),
    __primitive("address of procedure", "chpl_listBoxes", this.type, d.rank * (3 * int), int, chpl_address),
    this.targets.number, __primitive("address", fluff), d.rank, isSubtype(this.type, chpl_directory));
}

// What programs ask

proc (record).targetLocales() where deals(this.type) do return this.targets.locales;
proc (record).targetLocales() where chpl_isDistribution(this.type) && !deals(this.type) do return [here];

proc (record).idxToLocale(i...) where deals(this.type) {
  const whole = if i.size == 1 then i(0) else i;
  return this.targets.localeOf(chpl_targetOf(this, whole));
}

inline proc chpl_targetOf(const ref map, const i): int do
  return map.dsiOwner(if map.type.dealing == chpl_dealing.lists then i
                      else chpl_coordinates(chpl_rankOf(i.type), i));

private proc boxType(type map, d: domain(?)) type do
  return domain(d.rank, d.idxType, if map.dealing == chpl_dealing.strides && map.hasOneBox
                                   then chpl_stridesUnion(d.strides, strideKind.positive) else d.strides);

iter (record).chpl_boxes(d: domain(?), place: locale) where deals(this.type) {
  const target = this.targets.targetOf(place);
  var bounds: d.rank * range, part: boxType(this.type, d);
  for param i in 0..<d.rank do bounds(i) = d.dim(i).low: int..d.dim(i).high: int;
  if target >= 0 && !d.isEmpty() then for box in this.dsiBoxes(target, bounds) {
    for param i in 0..<d.rank do part._ranges(i) = d.dim(i)[box(i)]: part._ranges(i).type;
    yield chpl_detached(part);
  }
}

proc (record).chpl_box(d: domain(?), place: locale) where deals(this.type) {
  if !this.type.hasOneBox then
    compilerError("a locale may have several boxes of this domain: use 'localSubdomains'");
  var single: boxType(this.type, d);
  for box in this.chpl_boxes(d, place) do single._ranges = box._ranges;
  return single;
}

// The array that holds the box of a `target`, with any fluff. One that is not divided is its own.
inline proc chpl_tile(const ref a: [], target: int) ref {
  const nowhere: chpl_address, tile = belfry_array_tile(a.chpl_header, target);
  return chpl_at(if tile == nowhere then __primitive("address", a) else tile, a.type);
}

// Gives each index of `to` the owner that `base` gives the one at the same place in `from`.
record chpl_reindexedDist {
  param rank: int;
  type baseType;
  var base: baseType;
  var from, to: rank * range(strides = strideKind.any);

  proc type layout type do return chpl_boxLayout;
  proc type dealing param do
    return if baseType.dealing == chpl_dealing.strides then chpl_dealing.strides else chpl_dealing.blocks;
  proc type hasOneBox param do return baseType.hasOneBox;
  proc targets do return base.targets;

  proc dsiOwner(in i) {
    for param d in 0..<rank do i(d) = moved(i(d), to(d), from(d));
    return base.dsiOwner(i);
  }

  iter dsiBoxes(target: int, bounds) {
    var whole: rank * range, part = to;
    for param d in 0..<rank do whole(d) = from(d).low..from(d).high;
    for box in base.dsiBoxes(target, whole) {
      for param d in 0..<rank {
        const own = from(d)[box(d)], gap = abs(own.stride / from(d).stride * to(d).stride);
        const ends = (moved(own.low, from(d), to(d)), moved(own.high, from(d), to(d)));
        part(d) = if own.isEmpty() then 1..0 else (min((...ends))..max((...ends)) by gap)[bounds(d)];
      }
      yield part;
    }
  }
}

private inline proc moved(i: int, from: range(?), to: range(?)) do
  return to.first + (i - from.first) / from.stride * to.stride;

proc (record).chpl_reindexed(from: domain(?), to: domain(?)) where deals(this.type) {
  var map = new chpl_reindexedDist(from.rank, this.type, this);
  for param d in 0..<from.rank do
    (map.from(d), map.to(d)) = (from.dim(d): map.from(d).type, to.dim(d): map.to(d).type);
  return map;
}

// Making domains and arrays

// `indices` is a domain, or a range for each dimension.
private inline proc domainFrom(indices...) do
  return if isDomain(indices(0)) then indices(0) else {(...indices)};

private inline proc arrayOver(indices: domain(?), type eltType) {
  var array: [indices] eltType;
  return array;
}

// From a value for all elements, an array, or an iterator.
private inline proc arrayOver(indices: domain(?), type eltType, initExpr) {
  var array: [indices] eltType = initExpr;
  return array;
}

inline proc (record).createDomain(indices...) where chpl_isDistribution(this.type) do
  return domainFrom((...indices)) dmapped this;

inline proc type (record).createDomain(indices: range(?)...) where chpl_isDistribution(this) do
  return this.createDomain({(...indices)});

inline proc type (record).createDomain(indices: range(?)..., targetLocales: [] locale)
where chpl_isDistribution(this) do
  return this.createDomain({(...indices)}, targetLocales);

inline proc type (record).createDomain(dom: domain(?), targetLocales: [] locale = Locales)
where chpl_isDistribution(this) do
  return dom dmapped this.fitting(dom, targetLocales);

inline proc type (record).createArray(dom: domain(?), type eltType,
                                      targetLocales: [] locale = Locales)
where chpl_isDistribution(this) do
  return arrayOver(this.createDomain(dom, targetLocales), eltType);

inline proc type (record).createArray(dom: domain(?), type eltType, initExpr,
                                      targetLocales: [] locale = Locales)
where chpl_isDistribution(this) && !isSubtype(initExpr.type, Locales.type) do
  return arrayOver(this.createDomain(dom, targetLocales), eltType, initExpr);

inline proc type (record).createArray(indices: range(?)..., type eltType)
where chpl_isDistribution(this) do
  return this.createArray({(...indices)}, eltType);

inline proc type (record).createArray(indices: range(?)..., type eltType, initExpr)
where chpl_isDistribution(this) do
  return this.createArray({(...indices)}, eltType, initExpr);
