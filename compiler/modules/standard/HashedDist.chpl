// The indices of an associative domain, each on the locale that a mapper picks for it.

public use ChapelDistribution;
private use ChapelHash;

record chpl_hashMapper {
  // A table takes the low bits of a hash.
  inline proc this(const i, const ref targetLocales: [] locale) do
    return ((chpl_hash(i): uint >> 32) % targetLocales.size: uint): int;
}

record hashedDist {
  type idxType;
  var mapper;
  var targets: targetGrid(1);

  proc type layout type do return domain(int).chpl_dist;
  proc type dealing param do return chpl_dealing.lists;

  proc init(type idxType, mapper: ?t = new chpl_hashMapper(), targetLocales: [] locale = Locales) {
    this.idxType = idxType;
    this.mapper = if isClass(mapper) then mapper.borrow() else mapper;
    targets = new targetGrid(1, targetLocales);
  }

  proc dsiOwner(const i: idxType): int {
    const target = if targets.number == 0 then mapper(i, Locales) else mapper(i, targets.locales);
    if target < 0 || target >= targets.size then
      halt("mapper provided invalid locale index: ", target, " is not in domain ", {0..<targets.size});
    return target;
  }
}
