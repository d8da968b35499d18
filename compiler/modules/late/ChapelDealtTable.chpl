// The indices of a distributed associative or sparse domain. Each target has a table of its own, its
// part. Their positions follow one another, so to a loop these arrays are distributed ones of one dimension.

use ChapelDistribution, ChapelBlocks, ChapelIndexTable;

private extern proc belfry_map_state(map: int): chpl_address;
private extern proc belfry_array_lend_tile(array: chpl_address, target: int, tile: chpl_address);
private extern proc belfry_array_stretch(array: chpl_address, size: int, map: int);

// `mapType` is the distribution that says which target has an index.
record chpl_dealtLayout {
  param kind: chpl_domainKind;
  type mapType;

  proc type layout type do return this;
  proc type dealing param do return chpl_dealing.lists;
  proc type major param do return partLayout(kind, mapType).layout.major;
  proc type hasOneBox param do return kind == chpl_domainKind.sparseSubdomain;
  proc type dsiTable(type keyType, type parentType) type do return chpl_dealtTable(keyType, parentType, mapType);
  inline proc type dsiAxes(d) do return chpl_axes(0..<d.size);

  proc type dsiResize(ref a: [], model: [], const ref d) {
    const table = d.chpl_table;
    coforall target in table.changed {
      const part = table.directory.parts[target]!;
      on part do part.repeatChange(chpl_tile(a, target), a, model);
    }
    dsiAdopt(a, d);
  }

  proc type dsiAdopt(a: [], const ref d) do belfry_array_stretch(a.chpl_header, d.size, d.chpl_table.map);
}

// How each target keeps its indices.
private proc partLayout(param kind: chpl_domainKind, type mapType) type {
  if kind == chpl_domainKind.sparseSubdomain &&
     __primitive("has member", mapType, "sparseLayoutType") then
    if !isClassType(mapType.sparseLayoutType) then return mapType.sparseLayoutType;
  return chpl_tableLayout(kind);
}

private proc partType(type keyType, type parentType, type mapType) type {
  if parentType == nothing then return chpl_indexTable(keyType, nothing);
  return partLayout(chpl_domainKind.sparseSubdomain, mapType).layout.dsiTable(keyType, parentType);
}

// The distribution of the positions. Every node has a copy, which borrows the arrays.
record chpl_directory {
  var map;
  var parts;
  // Where each target's positions end. That of -1 is 0.
  var ends: [-1..<map.targets.size] int;

  proc type layout type do return chpl_boxLayout;
  proc type dealing param do return chpl_dealing.blocks;
  proc rank param do return 1;
  proc targets do return map.targets;

  proc dsiOwner(i) {
    var low = 0, high = targets.size - 1;
    while low < high {
      const middle = (low + high) / 2;
      if ends[middle] <= i(0) then low = middle + 1; else high = middle;
    }
    return low;
  }

  iter dsiBoxes(target: int, bounds) do yield (bounds(0)[ends[target - 1]..<ends[target]],);
}

// It has the methods of a `chpl_indexTable`. Only one task at a time changes it.
class chpl_dealtTable: chpl_sharedTable {
  type keyType, parentType, mapType;
  var parent: parentType;
  var directory: chpl_directory(mapType,
    partsOf(partType(keyType, parentType, mapType), new targetGrid(1)).type);
  // The number of the directory as a distribution.
  var map: int;
  // Its tiles are the parts' own keys.
  var keys: keysOf(keyType, directory).type;
  // The targets that the latest change may have touched.
  var changed: range;

  proc init(type keyType, type parentType, type mapType, map: mapType) {
    this.keyType = keyType;
    this.parentType = parentType;
    this.mapType = mapType;
    directory = new chpl_directory(map,
                                   partsOf(partType(keyType, parentType, mapType), map.targets));
    this.map = directory.chpl_numberFor({0..<0});
    keys = keysOf(keyType, directory);
    init this;
    forall (part, target) in zip(directory.parts, 0..) do
      belfry_array_lend_tile(keys.chpl_header, target, part!.keys.chpl_header);
  }

  proc deinit() {
    belfry_array_stretch(keys.chpl_header, 0, map);
    forall part in directory.parts do part!.release();
  }

  proc type create() do return new unmanaged (this: unmanaged)(new mapType());
  proc isSorted param do return parentType != nothing;
  proc targetOf(const key: keyType) do return chpl_targetOf(directory.map, key);

  proc copy() {
    const copy = new unmanaged chpl_dealtTable(keyType, parentType, mapType, directory.map);
    forall (part, original) in zip(copy.directory.parts, directory.parts) do part!.insertAll(original!.keys);
    copy.recount(0..<directory.parts.size);
    return copy;
  }

  proc positionOf(const key: keyType): int {
    const target = targetOf(key), part = directory.parts[target]!;
    var position: int;
    on part do position = part.positionOf(key);
    return if position < 0 then -1 else directory.ends[target - 1] + position;
  }

  proc has(const key: keyType) {
    lock();
    defer unlock();
    return positionOf(key) >= 0;
  }

  proc add(in key: keyType) do return change(key, isAdded = true);
  proc remove(const key: keyType) do return change(key, isAdded = false);

  proc change(const key: keyType, param isAdded: bool) {
    const target = targetOf(key), part = directory.parts[target]!;
    var isDone: bool;
    on part do isDone = if isAdded then part.add(key) else part.remove(key);
    if isDone then recount(target..target);
    return isDone;
  }

  proc insertAll(in fresh: [] keyType) do changeAll(fresh, isAdded = true);
  proc removeAll(in doomed: [] keyType) do changeAll(doomed, isAdded = false);

  // Each part gets its keys in one message.
  proc changeAll(const given: [] keyType, param isAdded: bool) {
    const owners = for key in given do targetOf(key);
    var counts: [0..<directory.parts.size] int, order: [0..<given.size] int;
    for target in owners do counts[target] += 1;
    const ends = + scan counts;
    var next = ends - counts;
    for (target, place) in zip(owners, given.domain) {
      order[next[target]] = place;
      next[target] += 1;
    }
    const grouped = for place in order do given[place];
    forall (part, target) in zip(directory.parts, 0..) {
      const share = ends[target] - counts[target]..<ends[target];
      if isAdded then part!.insertAll(grouped[share]); else part!.removeAll(grouped[share]);
    }
    recount(counts.dim(0));
  }

  proc clear() {
    forall part in directory.parts do part!.clear();
    recount(0..<directory.parts.size);
  }

  proc recount(targets: range) {
    on this {
      ref ends = directory.ends;
      const before = ends[targets.high];
      for target in targets do ends[target] = ends[target - 1] + directory.parts[target]!.keys.size;
      for target in targets.high + 1..ends.domain.high do ends[target] += ends[targets.high] - before;
      changed = targets;
      belfry_array_stretch(keys.chpl_header, ends.last, map);
    }
  }
}

private proc partsOf(type tableType, targets) {
  var parts: [chpl_eachOf(targets)] unmanaged tableType?;
  forall part in parts do part = tableType.create();
  return parts;
}

private proc keysOf(type keyType, const ref directory) {
  var keys = for chpl_distributed({0..<0}, directory.type, directory.chpl_numberFor({0..<0})) do chpl_noKey(keyType);
  return keys;
}

// The target of the index `i`, and its position there or -1. An index of this node's needs no message.
private proc locate(a: [], const i) {
  const ref directory = chpl_at(belfry_map_state(__primitive("array map", a)), a.chpl_table.directory.type);
  const target = chpl_targetOf(directory.map, i), part = directory.parts[target]!;
  var position: int;
  on part do position = part.positionOf(i);
  return (target, position);
}

inline proc _array.this(const i: this.fullIdxType) ref where this.isIrregular() && this.chpl_isDealt {
  const (target, position) = locate(this, i);
  return __primitive("element", chpl_tile(this, target), chpl_present(position, i, this.isSparse()));
}

inline proc _array.this(const i: this.fullIdxType) const ref where this.isIrregular() && this.chpl_isDealt {
  const (target, position) = locate(this, i);
  if this.isSparse() then if position < 0 {
    chpl_checkAbsent(this, i);
    return this.IRV;
  }
  return __primitive("element", chpl_tile(this, target), chpl_present(position, i, this.isSparse()));
}

proc (record).chpl_layoutOf(param kind: chpl_domainKind) type do return chpl_dealtLayout(kind, this.type);

proc (record).chpl_listingType(type d) type {
  if d.chpl_kind != this.type.layout.kind && d.chpl_kind != chpl_domainKind.sparseSubdomain then
    compilerError("a '", this.type: string, "' cannot map a '", d: string, "'");
  return domain(d.rank, d.idxType, d.strides, this.chpl_layoutOf(d.chpl_kind));
}

proc (record).chpl_emptyDomain(type t) {
  type tableType = chpl_tableType(t.rank, t.idxType, t.chpl_dist);
  const table = new unmanaged chpl_dealtTable(tableType.keyType, tableType.parentType, this.type, this);
  defer table.release();
  return new t(_number = new chpl_tableHandle(tableType, table));
}

proc (record).chpl_listing(d: domain(?)) {
  var listed = this.chpl_emptyDomain(this.chpl_listingType(d.type));
  if d.isSparse() then listed.chpl_table.parent.adopt(d.chpl_table.parent);
  if !d.isEmpty() then listed += d;
  return listed;
}

proc domain.distribution where chpl_dealt == chpl_dealing.lists do return chpl_table.directory.map;

// A copy of the indices that a locale has.
proc domain.localSubdomain(loc = here) where chpl_dealt == chpl_dealing.lists {
  type ownType = domain(rank, idxType, strides, partLayout(chpl_kind, distribution.type));
  var own = if isSparse() then chpl_emptySparse(ownType, distribution.chpl_box(parentDom, loc))
            else new ownType();
  for target in 0..<chpl_table.directory.parts.size do
    if chpl_table.directory.targets.localeOf(target) == loc then own += chpl_table.directory.parts[target]!.keys;
  return own;
}

iter domain.localSubdomains(loc = here) where chpl_dealt == chpl_dealing.lists do yield localSubdomain(loc);

proc ref domain.setLocalSubdomain(locIndices: domain(?), loc = here)
where chpl_isDealt && isSparse() {
  const own = localSubdomain(loc);
  for i in locIndices do if distribution.idxToLocale(i) != loc then
    halt("setLocalSubdomain() was given the index ", i, ", which another locale owns");
  this -= for i in own do if !locIndices.contains(i) then i;
  this += locIndices;
}

proc ref _array.setLocalSubarray(locNonzeroes: [], loc = here)
where this.chpl_isDealt && this.isSparse() do
  for (i, value) in zip(locNonzeroes.domain, locNonzeroes) do this[i] = value;

// A copy of the elements that this locale has, or the one at that place in the grid of targets.
proc _array.getLocalSubarray() where this.chpl_isDealt && this.isSparse() do
  return partOf(this, here);

proc _array.getLocalSubarray(localeIdx...) where this.chpl_isDealt && this.isSparse() do
  return partOf(this, this.targetLocales()[(...localeIdx)]);

private proc partOf(a: [], place: locale) {
  const own = a.domain.localSubdomain(place);
  var part: [own] a.eltType;
  part.IRV = a.IRV;
  for (element, i) in zip(part, own) do element = a[i];
  return part;
}
