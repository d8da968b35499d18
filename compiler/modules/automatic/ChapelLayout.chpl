// Distributions and layouts. A domain's type names its distribution: a record whose `layout` says how
// the indices are walked and how arrays over them are kept, and whose `dealing` says how they are divided
// among locales (see ChapelDistribution). A layout is a distribution too, which divides nothing.
//
// A layout is a record with these type methods:
//
//   kind                    which sort of domain it keeps
//   dsiAxes(d)              the first index, step, count and bounds of each dimension of a new array
//   dsiResize(a, model, d)  makes `a` follow a change of `d`
//
// Loops and indexing go by the axes of a rectangular one. Any other has one axis, of positions, and:
//
//   dsiTable(key, parent)   the class that lists the indices, with the methods of a `chpl_indexTable`

enum chpl_domainKind { rectangular, associative, sparseSubdomain }

// `whole` keeps all on one locale, and `copies` on each. `halos` are `blocks` with fluff. `strides` may have gaps.
// With `lists`, each locale lists its own indices of a domain that is not rectangular.
enum chpl_dealing { whole, copies, blocks, halos, strides, lists }

// Those of a distributed domain each end in the number of its distribution.
inline proc chpl_axes(d: domain(?)) {
  const axes = d.chpl_dist.layout.dsiAxes(d);
  if !d.chpl_isDealt then return axes;
  var mapped: axes.size * (6 * int);
  for param i in 0..<axes.size do mapped(i) = ((...axes(i)), if d.isRectangular() then d._map else d.chpl_table.map);
  return mapped;
}

inline proc chpl_keys(const ref d: domain(?)) const ref do return d.chpl_table.keys;

// Every element in one block of memory, in row-major order.
record chpl_boxLayout {
  proc type layout type do return this;
  proc type dealing param do return chpl_dealing.whole;
  proc type kind param do return chpl_domainKind.rectangular;

  inline proc type dsiAxes(d) {
    var axes: d.rank * (5 * int);
    for param i in 0..<d.rank do axes(i) = d._ranges(i).chpl_axis;
    return axes;
  }

  inline proc type dsiResize(ref a: [], model: [], const ref d) {
    type t = a.eltType;
    param zeroed = __primitive("defaults to zero", t);
    const before = a.domain, kept = before[d];
    if d.chpl_dealt == chpl_dealing.copies then return d.distribution.chpl_resize(a, model, d);
    if __primitive("needs destructor", t) then
      for i in beyond(before, kept) do if !kept.contains(i) then chpl_destroy(a[i]);
    const ref staying = a[(...kept._ranges)];
    chpl_reallocate(a, d, zeroed, staying.chpl_header);
    if !zeroed && kept.size < d.size then on a do
      if d.chpl_isDealt then forall i in d do startIfNew(a, model, kept, i);
      else for i in beyond(d, kept) do startIfNew(a, model, kept, i);
  }
}

// The indices of `d`, less those of `kept` if they come first, as when an array grows at its end.
private iter beyond(d: domain(?), kept: domain(?)) {
  param rises = d.strides == strideKind.one;
  const leads = rises && kept.size > 0 && d.indexOrder(kept.last) == kept.size - 1;
  for order in (if leads then kept.size else 0)..<d.size do yield d.orderToIndex(order);
}

private inline proc startIfNew(ref a: [], model: [], kept: domain(?), i) do
  if !kept.contains(i) then __primitive("initialize", a[i], chpl_newElement(a, model));

proc chpl_isDistribution(type t) param do return __primitive("has member", t, "layout");

inline proc chpl_boxLayout.idxToLocale(i...) do return here;
inline proc defaultDist do return new chpl_boxLayout();

private extern proc belfry_map_state(map: int): chpl_address;

inline proc domain.distribution where chpl_dealt != chpl_dealing.lists {
  var map: chpl_dist;
  if chpl_isDealt then if _map != 0 then map = chpl_at(belfry_map_state(_map), chpl_dist);
  return map;
}

proc domain.hasSingleLocalSubdomain() param where chpl_isDealt do return chpl_dist.hasOneBox;
proc domain.targetLocales() where chpl_isDealt do return distribution.targetLocales();
proc domain.localSubdomain(loc = here) where chpl_isDealt && isRectangular() do return distribution.chpl_box(this, loc);

iter domain.localSubdomains(loc = here) where chpl_isDealt && isRectangular() do
  for box in distribution.chpl_boxes(this, loc) do yield box;

// `d dmapped map`
inline proc chpl_dmapped(d: domain(?), map) where chpl_isDistribution(map.type) {
  if map.type.dealing == chpl_dealing.whole then return chpl_distributed(d, map.type, none);
  else if d.isRectangular() then return chpl_distributed(d, map.type, map.chpl_numberFor(d));
  else return map.chpl_listing(d);
}

proc chpl_dmapped(type d: domain(?), map) type where chpl_isDistribution(map.type) do
  return if d.chpl_kind == chpl_domainKind.rectangular || map.type.dealing == chpl_dealing.whole
         then distributedType(d, map.type) else map.chpl_listingType(d);

// What a variable of that type starts as.
inline proc chpl_emptyDmapped(type d: domain(?), map) {
  var empty: d;
  if __primitive("has member", map.type, "wholeDomain") then empty = map.wholeDomain;
  return chpl_dmapped(empty, map);
}

// The same for `d.type`.
inline proc chpl_emptied(d: domain(?)) {
  if d.isRectangular() then return new (d.type)(_map = d._map);
  else return d.distribution.chpl_emptyDomain(d.type);
}

pragma "last resort"
proc chpl_dmapped(d, map) do chpl_unsupported("the domain map '", map.type: string, "'");

inline proc chpl_distributed(d: domain(?), type map, number) {
  type t = distributedType(d.type, map);
  if t == d.type && !d.chpl_isDealt then return d;
  var distributed: t = d;
  if distributed.chpl_isDealt then distributed._map = number;
  return distributed;
}

// A sparse subdomain keeps its own layout under the distribution of its parent.
private proc distributedType(type d, type map) type do
  return if map.layout.kind == d.chpl_kind then domain(d.rank, d.idxType, d.strides, map) else d;
