// Domains. Those that are not rectangular have overloads of their own in ChapelIrregular.

record _domain {
  param rank: int;
  type idxType = int;
  param strides = strideKind.one;
  // Its distribution, whose layout says how its arrays are kept: see ChapelLayout.
  type chpl_dist = chpl_boxLayout;
  param chpl_kind = chpl_dist.layout.kind;
  param chpl_dealt = chpl_dist.dealing;
  var _ranges: if chpl_kind == chpl_domainKind.rectangular
    then rank * range(idxType, boundKind.both, strides) else nothing;
  // Under which the runtime lists the arrays that follow it; 0 until there is one.
  // Any other kind of domain has its table of indices here.
  var _number: if chpl_kind == chpl_domainKind.rectangular
    then int else chpl_tableHandle(chpl_tableType(rank, idxType, chpl_dist.layout));
  // Under which every node knows its distribution. With 0 it has none yet, and stays where it is.
  var _map: if chpl_dealt == chpl_dealing.whole || chpl_dealt == chpl_dealing.lists then nothing else int;
}

// `{ranges}`
inline proc chpl_domain(ranges: range(?) ...?rank) {
  for param d in 0..<rank {
    if !ranges(d).isBounded() then compilerError("a domain's ranges must be bounded");
    if ranges(d).idxType != ranges(0).idxType then
      compilerError("idxType varies among domain's dimensions");
  }
  type t = commonRange((...ranges));
  return new domain(rank, t.idxType, t.strides, _ranges = ranges);
}

private proc commonRange(r) type do return r.type;

private proc commonRange(r, rest...) type do
  return range(r.idxType, boundKind.both, chpl_stridesUnion(r.strides, commonRange((...rest)).strides));

// The domain of an array that is made from the elements of a range or a tuple.
proc chpl_domainType(type t) type do
  return if isRangeType(t) then domain(1, t.idxType, t.strides) else domain(1);

proc index(d: domain(?)) type do return if d.rank == 1 then d.idxType else d.rank * d.idxType;
proc index(param rank: int, type idxType = int) type do
  return if rank == 1 then idxType else rank * idxType;
proc subdomain(d: domain(?)) type do return d.type;

// A copy, which no array follows.
inline proc chpl_detached(d: domain(?)) do return new (d.type)(_ranges = d._ranges, _map = d._map);

// `{ranges}`, distributed as this is if it has the same rank.
inline proc domain.chpl_over(ranges: range(?) ...) {
  if ranges.size != rank then return {(...ranges)};
  else return chpl_distributed({(...ranges)}, chpl_dist, _map);
}

inline operator =(ref target: domain(?), value: target.type) where target.isRectangular() {
  target._ranges = value._ranges;
  chpl_resizeArrays(target);
}

inline operator =(ref target: domain(?), value: range(?)) where target.isRectangular() do
  target = chpl_domainFrom(value);
inline operator =(ref target: domain(?), value: _tuple) where target.isRectangular() do
  target = chpl_domainFrom(value);

inline proc chpl_domainFrom(ranges) do return if isTuple(ranges) then {(...ranges)} else {ranges};

proc chpl_converts(type from: domain(?), type to: domain(?)) param do
  return from.chpl_kind == chpl_domainKind.rectangular && from.chpl_kind == to.chpl_kind &&
         from.rank == to.rank && isCoercible(range(from.idxType, boundKind.both, from.strides),
                                             range(to.idxType, boundKind.both, to.strides));

inline proc chpl_convert(d: domain(?), type t) {
  var converted = new t(_ranges = d._ranges);
  if d.chpl_dist == t.chpl_dist then converted._map = d._map;
  return converted;
}

// Queries. For one dimension the answer is a scalar, and otherwise a tuple.

inline proc domain.dims() do return _ranges;
inline proc domain.dim(d: integral) do return _ranges(d);
inline proc domain.dim(param d: integral) do return _ranges(d);
proc domain.isRectangular() param do return chpl_kind == chpl_domainKind.rectangular;
proc domain.isAssociative() param do return chpl_kind == chpl_domainKind.associative;
proc domain.isSparse() param do return chpl_kind == chpl_domainKind.sparseSubdomain;
proc domain.isIrregular() param do return !isRectangular();
proc domain.hasUnitStride() param do return _ranges(0).hasUnitStride();
proc domain.fullIdxType type do return index(this);
proc domain.intIdxType type do return if isIntegralType(idxType) then idxType else int;

inline proc domain.shape {
  var sizes: rank * int;
  for param d in 0..<rank do sizes(d) = _ranges(d).chpl_size;
  return sizes;
}

inline proc domain.size {
  var product = 1;
  for param d in 0..<rank do product *= _ranges(d).chpl_size;
  return product;
}

inline proc domain.sizeAs(type t: integral) do return size: t;
inline proc domain.isEmpty() do return size == 0;
inline proc domain.low do return chpl_each("low");
inline proc domain.high do return chpl_each("high");
inline proc domain.lowBound do return chpl_each("lowBound");
inline proc domain.highBound do return chpl_each("highBound");
inline proc domain.first do return chpl_each("first");
inline proc domain.last do return chpl_each("last");
inline proc domain.stride do return chpl_each("stride");
inline proc domain.alignment do return chpl_each("alignment");
proc domain.stride param where isUnitRange(this) do return _ranges(0).stride;
proc domain.alignment param where isUnitRange(this) do return _ranges(0).alignment;

private proc isUnitRange(d) param do
  return d.rank == 1 && d.isRectangular() && d.hasUnitStride() && isIntegralType(d.idxType);

inline proc domain.chpl_each(param query: string) {
  var answers: rank * (if query == "stride" then chpl_strideType(idxType) else idxType);
  for param d in 0..<rank {
    const r = _ranges(d);
    select query {
      when "low" do answers(d) = r.low;
      when "high" do answers(d) = r.high;
      when "lowBound" do answers(d) = r.lowBound;
      when "highBound" do answers(d) = r.highBound;
      when "first" do answers(d) = r.first;
      when "last" do answers(d) = r.last;
      when "stride" do answers(d) = r.stride;
      when "alignment" do answers(d) = r.alignment;
    }
  }
  return if rank == 1 then answers(0) else answers;
}

// One value for dimension `d`, from a tuple with one for each or a scalar for all.
private inline proc along(x, param d: int) do return if isTuple(x) then x(d) else x;

inline proc domain.contains(idx)
where isRectangular() && !isDomain(idx) && !isArray(idx) && (rank == 1 || isTuple(idx)) {
  var inside = true;
  for param d in 0..<rank do inside &= _ranges(d).contains(along(idx, d));
  return inside;
}

inline proc domain.contains(indices: []) where indices.eltType == fullIdxType do
  return [i in indices] contains(i);
inline proc domain.contains(i...rank) where rank > 1 do return contains(i);
inline proc domain.contains(other: domain(?)) where isRectangular() && other.isRectangular() do
  return other.isEmpty() || contains(other._ranges);

inline proc domain.indexOrder(i) {
  var order = 0;
  for param d in 0..<rank do order = order * _ranges(d).chpl_size + _ranges(d).indexOrder(along(i, d));
  return if contains(i) then order else -1;
}

inline proc domain.orderToIndex(order: integral) {
  var i: rank * idxType, rest = order: int;
  for param d in 0..<rank by -1 {
    i(d) = _ranges(d).orderToIndex(if d == 0 then rest else rest % _ranges(d).chpl_size);
    if d > 0 then rest /= _ranges(d).chpl_size;
  }
  return if rank == 1 then i(0) else i;
}

// New domains from old. Each takes an amount for all dimensions, or one for each.

inline proc domain.expand(off...) do return chpl_mapped("expand", (...off));
inline proc domain.translate(off...) do return chpl_mapped("translate", (...off));
inline proc domain.interior(off...) do return chpl_mapped("interior", (...off));
inline proc domain.exterior(off...) do return chpl_mapped("exterior", (...off));
inline operator by(d: domain(?), steps) do return d.chpl_mapped("by", steps);
inline operator align(d: domain(?), alignments) do return d.chpl_mapped("align", alignments);

inline operator #(d: domain(?), counts) {
  if d.rank > 1 && !isTuple(counts) then
    compilerError("cannot apply '#' with an integer to multi-dimensional domains and arrays");
  return d.chpl_mapped("#", counts);
}

inline operator by(d: domain(?), param step: integral) {
  var ranges: d.rank * (d._ranges(0) by step).type;
  for param i in 0..<d.rank do ranges(i) = d._ranges(i) by step;
  return d.chpl_over((...ranges));
}

inline proc domain.chpl_mapped(param op: string, amounts...) {
  const amount = if amounts.size == 1 then amounts(0) else amounts;
  if isTuple(amount) && amount.size != rank then
    compilerError("'", op, "' needs one amount, or one for each dimension of the domain");
  var ranges: rank * apply(op, _ranges(0), along(amount, 0)).type;
  for param d in 0..<rank do ranges(d) = apply(op, _ranges(d), along(amount, d));
  return chpl_over((...ranges));
}

private inline proc apply(param op: string, r, amount) {
  select op {
    when "expand" do return r.expand(amount);
    when "translate" do return r.translate(amount);
    when "interior" do return r.interior(amount);
    when "exterior" do return r.exterior(amount);
    when "by" do return r by amount;
    when "align" do return r align amount;
    when "#" do return r # amount;
  }
}

inline operator :(d: domain(?), type t: domain(?)) where d.rank == t.rank {
  var cast: t;
  for param i in 0..<d.rank do cast._ranges(i) = d._ranges(i): cast._ranges(i).type;
  return cast;
}

operator :(d: domain(?), type t: string) do return chpl_takeText(chpl_textOf(d));

// What few programs need is in a module that is read only for them.

proc domain.tryCast(type t: domain(?)) throws {
  use ChapelDomainMaking;
  return checkedCast(this, t);
}

proc makeRectangularDomain(low, high, param inclusive = true) {
  use ChapelDomainMaking;
  return between(low, high, inclusive);
}

proc domain.tryCreateArray(type eltType) throws do return tryCreateArray(eltType, none);
proc domain.tryCreateArray(type eltType, initExpr) throws {
  use ChapelTryArray;
  return arrayIfRoom(this, eltType, initExpr);
}

inline proc domain.boundingBox() {
  var box: domain(rank, idxType);
  for param d in 0..<rank do box._ranges(d) = dim(d).low..dim(d).high;
  return box;
}

inline proc ref domain.clear() {
  var empty: this.type;
  this = empty;
}

// One locale has all of a domain that is not distributed. For the others, see ChapelLayout.
proc domain.chpl_isDealt param do return chpl_dealt != chpl_dealing.whole;
proc domain.hasSingleLocalSubdomain() param where !chpl_isDealt do return true;
inline proc domain.localSubdomain(loc = here) where !chpl_isDealt do return this;
iter domain.localSubdomains(loc = here) where !chpl_isDealt do yield this;
inline proc domain.targetLocales() where !chpl_isDealt do return [here];
inline proc domain.localSlice(r...) do return this[(...r)];
inline proc domain.localSlice(d: domain(?)) do return this[d];

inline operator ==(a: domain(?), b: domain(?)) {
  if a.rank != b.rank then return false;
  else return a._ranges == b._ranges || a.isEmpty() && b.isEmpty();
}

inline operator !=(a: domain(?), b: domain(?)) do return !(a == b);

proc chpl_show(text: chpl_address, d: domain(?)) {
  for param i in 0..<d.rank {
    chpl_show(text, if i == 0 then "{" else ", ");
    chpl_show(text, d._ranges(i));
  }
  chpl_show(text, "}");
}
