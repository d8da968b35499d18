// Associative and sparse domains, and their arrays. To the compiler such an array has one
// dimension, of positions, so loops, promotion and reductions need nothing from here.

public use ChapelIndexTable;
private use ChapelBuffer;

private extern proc belfry_array_add_spare(array: chpl_address);

// The indices in a table, which is hashed for an associative domain and sorted for a sparse one.
record chpl_tableLayout {
  param kind: chpl_domainKind;

  proc type layout type do return this;
  proc type dealing param do return chpl_dealing.whole;
  proc type major param do return 0;
  proc type dsiTable(type keyType, type parentType) type do return chpl_indexTable(keyType, parentType);
  inline proc type dsiAxes(d) do return chpl_axes(0..<d.size);
  inline proc type dsiResize(ref a: [], model: [], const ref d) do d.chpl_table.repeatChange(a, a, model);
}

// Types and literals

proc chpl_tableType(param rank: int, type idxType, type layout) type {
  if layout.kind == chpl_domainKind.associative then return unmanaged layout.dsiTable(idxType, nothing);
  else return unmanaged layout.dsiTable(
    index(rank, idxType), chpl_parentRanges(rank * range(idxType, boundKind.both, strideKind.any)));
}

// Tasks may always change a domain at the same time, whatever `parSafe` says.
proc chpl_associativeType(type idxType, param parSafe = false) type {
  if isArrayType(idxType) || isDomainType(idxType) then
    compilerError("a value of type '", idxType: string, "' cannot be the index of a domain");
  return domain(1, idxType, strideKind.one, chpl_tableLayout(chpl_domainKind.associative));
}

proc chpl_sparseType(parent: domain(?)) type {
  if parent.isAssociative() then chpl_unsupported("sparse subdomains of associative domains");
  param kind = chpl_domainKind.sparseSubdomain;
  return domain(parent.rank, parent.idxType, parent.strides,
                if isDivided(parent) then parent.distribution.chpl_layoutOf(kind) else chpl_tableLayout(kind));
}

private proc isDivided(d: domain(?)) param do return d.chpl_isDealt && d.chpl_dealt != chpl_dealing.copies;

inline proc chpl_emptySparse(type t, parent: domain(?)) {
  var d = if t.chpl_dealt == chpl_dealing.whole then new t()
          else parent.distribution.chpl_emptyDomain(t);
  d.chpl_table.parent.bounds[0] = parent.dims();
  return d;
}

// Makes the new sparse domain `d` follow its parent, which may be given as an array over it.
inline proc chpl_attach(d: domain(?), const ref parent) {
  if parent.isSparse() then d.chpl_table.parent.adopt(parent.chpl_table.parent);
  else chpl_watch(d.chpl_table.parent.bounds, parent);
}

inline proc chpl_reattach(d: domain(?), const ref from, const ref to) do
  if d.isSparse() then chpl_reattach(d.chpl_table.parent.bounds, from, to);

// A domain that was moved out of a variable does not take along the arrays over that.
inline proc chpl_unshare(ref d: domain(?)) do d._number.unshare();

proc chpl_associativeDomain(keys: []) {
  var d: domain(keys.eltType) = keys;
  return d;
}

proc chpl_associativeArray(keys: [], values: []) {
  var d: domain(keys.eltType) = keys, latest: [0..<d.size] int;
  for (key, order) in zip(keys, 0..) do latest[d.chpl_table.positionOf(key)] = order;
  var a = for (key, order) in zip(d, latest) do values[order];
  return a;
}

// Domains

inline proc domain.chpl_table do return _number.table;

inline proc domain.size where isIrregular() do return chpl_table.keys.size;
inline proc domain.getNNZ() where isSparse() do return size;
inline proc domain.first where isSparse() do return endOf(this, "first");
inline proc domain.last where isSparse() do return endOf(this, "last");
inline proc domain.parentDom where isSparse() do return {(...dims())};
inline proc domain.dims() where isSparse() do return chpl_parentDims(chpl_table, this.type);
inline proc domain.dim(d: integral) where isSparse() do return dims()(d);
inline proc domain.dim(param d: integral) where isSparse() do return dims()(d);
inline proc domain.shape where isIrregular() do
  return if isSparse() then parentDom.shape else (size,);
inline proc domain.chpl_each(param query: string) where isSparse() do
  return parentDom.chpl_each(query);

// An empty domain with a compressed layout answers with an index below its parent's.
private inline proc endOf(d: domain(?), param end: string) {
  if d.size == 0 {
    if __primitive("has member", d.chpl_dist, "sortedIndices") then
      return d.lowBound - (1, 1): d.fullIdxType;
    else if boundsChecking then halt("'", end, "' is invoked on an empty sparse domain");
  }
  return if end == "first" then d.chpl_table.keys.first else d.chpl_table.keys.last;
}

inline proc chpl_parentDims(table, type t) {
  var dims: t.rank * range(t.idxType, boundKind.both, t.strides);
  for param d in 0..<t.rank do dims(d) = table.parent.bounds[0](d): dims(d).type;
  return dims;
}

proc domain.contains(const idx: fullIdxType) where isIrregular() {
  return chpl_table.has(idx);
}

proc domain.contains(other: domain(?)) where isIrregular() || other.isIrregular() {
  for i in other do
    if !contains(i) then return false;
  return true;
}

proc domain.isSuper(other: domain(?)) do return contains(other);
proc domain.isSubset(other: domain(?)) do return other.contains(this);

iter domain.sorted() where isIrregular() {
  import Sort;
  for i in Sort.sorted(chpl_table.keys) do yield i;
}

iter domain.sorted(comparator) where isIrregular() {
  import Sort;
  for i in Sort.sorted(chpl_table.keys, comparator) do yield i;
}

// Each of these two returns how many indices it added or removed.
proc ref domain.add(in idx: fullIdxType) where isIrregular() {
  checkInParent(this, idx);
  chpl_table.lock();
  defer chpl_table.unlock();
  if !chpl_table.add(idx) then return 0;
  chpl_resizeArrays(this);
  return 1;
}

proc ref domain.remove(const idx: fullIdxType) where isIrregular() {
  chpl_table.lock();
  defer chpl_table.unlock();
  if !chpl_table.remove(idx) then return 0;
  chpl_resizeArrays(this);
  return 1;
}

proc ref domain.add(inds: [] fullIdxType) where isSparse() do return addAll(this, inds);

proc ref domain.bulkAdd(inds: [], dataSorted = false, isUnique = false, preserveInds = true,
                        addOn = none) do
  return addAll(this, inds);

proc ref domain.bulkAddNoPreserveInds(ref inds: [], dataSorted = false, isUnique = false,
                                      addOn = none) do
  return addAll(this, inds);

// It adds indices to its domain in batches: when it is full, at `commit` and at its end.
record chpl_indexBuffer {
  type domainType, indexType;
  const target: chpl_address;
  const size: int;
  var indices: [0..<size] indexType;
  var count: int;

  proc deinit() do commit();

  proc ref add(idx: indexType) {
    indices[count] = idx;
    count += 1;
    if count == size then commit();
  }

  proc ref commit() {
    if count > 0 then addAll(chpl_at(target, domainType), indices[0..<count]);
    count = 0;
  }
}

proc ref domain.createIndexBuffer(size: int, dataSorted = false, isUnique = false)
where isSparse() do
  return new chpl_indexBuffer(this.type, fullIdxType, __primitive("address", this), max(size, 1));

private proc addAll(ref d, const indices) {
  const fresh = for i in each(indices) do asIndex(d.fullIdxType, i);
  for i in fresh do checkInParent(d, i);
  d.chpl_table.lock();
  defer d.chpl_table.unlock();
  const before = d.size;
  d.chpl_table.insertAll(fresh);
  if d.size > before then chpl_resizeArrays(d);
  return d.size - before;
}

// Each removal from a sparse domain moves all later indices, so those go in one change.
private proc removeAll(ref d, const indices) {
  // They may be those of `d` itself.
  const doomed = for i in each(indices) do asIndex(d.fullIdxType, i);
  if d.isSparse() {
    d.chpl_table.lock();
    defer d.chpl_table.unlock();
    const before = d.size;
    d.chpl_table.removeAll(doomed);
    if d.size < before then chpl_resizeArrays(d);
  } else {
    for i in doomed do d.remove(i);
  }
}

private iter each(const indices) do for i in indices do yield i;
private inline proc asIndex(type t, in i: t) do return i;

private inline proc checkInParent(const ref d, const i) do
  if d.isSparse() && boundsChecking then if !d.parentDom.contains(i) then
    halt("Sparse domain/array index out of bounds: ", i, " (expected to be within ", d.parentDom, ")");

proc ref domain.clear() where isIrregular() {
  chpl_table.lock();
  defer chpl_table.unlock();
  chpl_table.clear();
  chpl_resizeArrays(this);
}

proc ref domain.requestCapacity(capacity: integral) where isAssociative() { }

// Whether `x` is one index of `d`, rather than several.
private proc isIndexOf(d, x) param do return isCoercible(x.type, d.fullIdxType);

operator +=(ref d: domain(?), const x) where d.isIrregular() {
  if isIndexOf(d, x) then d.add(x);
  else addAll(d, x);
}

operator -=(ref d: domain(?), const x) where d.isIrregular() {
  if isIndexOf(d, x) then d.remove(x);
  else removeAll(d, x);
}

// Arrays keep their elements for the indices that stay, but sparse ones only if given a domain.
operator =(ref target: domain(?), const indices) where target.isIrregular() {
  if target.isSparse() then if target.isEmpty() || !isDomain(indices) {
    const fresh = for i in each(indices) do asIndex(target.fullIdxType, i);
    target.clear();
    addAll(target, fresh);
    return;
  }
  var wanted: domain(target.fullIdxType);
  for i in indices do wanted.add(i);
  target &= wanted;
  target += wanted;
}

operator &=(ref d: domain(?), other: domain(?)) where d.isIrregular() {
  if d.isSparse() then removeAll(d, for i in d do if !other.contains(i) then i);
  else for position in 0..<d.size by -1 {
    const i = d.chpl_table.keys[position];
    if !other.contains(i) then d.remove(i);
  }
}

operator |=(ref d: domain(?), other: domain(?)) where d.isIrregular() do d += other;

operator ^=(ref d: domain(?), in other: d.type) where d.isIrregular() {
  if d.isSparse() {
    const fresh = for i in other do if !d.contains(i) then i;
    removeAll(d, other);
    addAll(d, fresh);
  } else {
    for i in other do
      if d.remove(i) == 0 then d.add(i);
  }
}

operator +(in d: domain(?), const x) where d.isIrregular() { d += x; return d; }
operator +(const x, d: domain(?)) where d.isIrregular() && isIndexOf(d, x) do return d + x;
operator -(in d: domain(?), const x) where d.isIrregular() { d -= x; return d; }
operator |(in d: domain(?), other: d.type) where d.isIrregular() { d |= other; return d; }
operator ^(in d: domain(?), other: d.type) where d.isIrregular() { d ^= other; return d; }

// It starts from a much smaller `b`, unless the result needs the parent or distribution of `a`.
operator &(a: domain(?), b: a.type) where a.isIrregular() {
  const takesB = a.isAssociative() && !a.chpl_isDealt && a.size > 32 * b.size;
  var both = if takesB then b else a;
  if takesB then both &= a; else both &= b;
  return both;
}

operator ==(a: domain(?), b: domain(?)) where a.isIrregular() || b.isIrregular() {
  // Each call that passes an array to a formal over its own domain asks this.
  if a.type == b.type then if a.chpl_table.number == b.chpl_table.number then return true;
  return a.size == b.size && a.contains(b);
}

proc chpl_show(text: chpl_address, d: domain(?)) throws where d.isIrregular() {
  if d.isSparse() && d.chpl_isDealt then return chpl_show(text, gathered(d));
  param hasRows = d.isSparse() && d.rank > 1;
  chpl_show(text, if !hasRows then "{" else if d.size > 0 then "{\n " else "{\n");
  showAll(text, d, d.chpl_table.keys, if d.isSparse() then " " else ", ", "\n ");
  chpl_show(text, if !hasRows then "}" else if d.size > 0 then "\n}\n" else "}\n");
}

// The sparse `d` on this locale, and so in the order of its indices.
private proc gathered(d: domain(?)) {
  var all: sparse subdomain(d.parentDom) = d;
  return all;
}

// `values` has one for each index of `d`. In a sparse domain a row has the same first coordinates,
// unless it is kept by columns.
private proc showAll(text: chpl_address, d: domain(?), values: [], gap: string, newRow: string) throws {
  const ref keys = d.chpl_table.keys;
  for (value, position) in zip(values, 0..) {
    if position > 0 {
      var isNewRow = false;
      for param k in 0..<d.rank - 1 {
        param axis = k + d.chpl_dist.layout.major;
        isNewRow ||= keys[position](axis) != keys[position - 1](axis);
      }
      chpl_show(text, if isNewRow then newRow else gap);
    }
    chpl_show(text, value);
  }
}

// Arrays

proc _array.chpl_layout type do return __primitive("domain type", this.type).chpl_dist.layout;

inline proc _array.chpl_table {
  type tableType = chpl_tableType(this.rank, this.idxType, this.chpl_layout);
  const address = __primitive("convert", __primitive("toggle own tag", __primitive("array domain", this)),
                              chpl_address);
  return __primitive("borrow", address, tableType);
}

// It shares the table, so the compiler copies it before a variable keeps it.
proc chpl_domainOf(a: []) where a.isIrregular() {
  type t = __primitive("domain type", a.type);
  return new t(_number = new chpl_tableHandle(a.chpl_table.type, a.chpl_table));
}

// Adds indices to the domain of `a`, and so to every array over that.
proc chpl_addThrough(a: [], indices: []) {
  type t = __primitive("domain type", a.type);
  var d = new t(_number = new chpl_tableHandle(a.chpl_table.type, a.chpl_table));
  addAll(d, indices);
}

inline proc _array.size where this.isIrregular() do return this.chpl_axis(0, chpl_axisField.count);
inline proc _array.dims() where this.isSparse() do
  return chpl_parentDims(this.chpl_table, __primitive("domain type", this.type));
inline proc _array.dim(d: integral) where this.isSparse() do return this.dims()(d);
inline proc _array.shape where this.isIrregular() do return this.domain.shape;
iter _array.indices where this.isIrregular() do foreach i in this.domain do yield i;

inline proc _array.this(const i: this.fullIdxType) ref where this.isIrregular() && !this.chpl_isDealt {
  const known = knownPosition(this, i);
  return __primitive("element", this, if known != -1 then known else positionIn(this, i));
}

inline proc _array.this(const i: this.fullIdxType) const ref where this.isIrregular() && !this.chpl_isDealt {
  const known = knownPosition(this, i);
  if this.isSparse() then
    return if known != -1 then __primitive("element", this, known) else elementOrZero(this, i);
  else return __primitive("element", this, if known != -1 then known else positionIn(this, i));
}

// A parallel loop over the domain knows where its own index is.
private inline proc knownPosition(a: [], const i) do
  return if __primitive("is plain", i.type) then __primitive("listed", i, a) else -1;

inline proc chpl_checkAbsent(a: [], const i) do
  if boundsChecking then if !{(...a.dims())}.contains(i) then
    halt("array index out of bounds: ", i);

private inline proc elementOrZero(const ref a: [], const i) const ref {
  const position = a.chpl_table.positionOf(i);
  if position < 0 then chpl_checkAbsent(a, i);
  return if position < 0 then a.IRV else __primitive("element", a, position);
}

inline proc _array.this(i: this.idxType ...?n) ref where this.isSparse() && n == this.rank && n > 1 do
  return this[i];
inline proc _array.this(i: this.idxType ...?n) const ref
where this.isSparse() && n == this.rank && n > 1 do
  return this[i];

private proc positionIn(a: [], const i) do return chpl_present(a.chpl_table.positionOf(i), i, a.isSparse());

inline proc chpl_present(position: int, const i, param isSparse: bool) {
  if position < 0 && isSparse then halt("attempting to assign a 'zero' value in a sparse array: ", i);
  if position < 0 then halt("array index out of bounds: ", i);
  return position;
}

// For each position of `first`, that of the same index in `other`. It is empty if they are the same
// throughout, or if the indices differ, which only a serial loop allows.
proc chpl_alignment(const ref first, const ref other, param isParallel: bool) {
  const ours = first.chpl_table, theirs = other.chpl_table;
  const isSame = ours.number == theirs.number;
  var positions: [0..<(if isSame then 0 else ours.keys.size)] int;
  var matches = ours.keys.size == theirs.keys.size;
  if ours.keyType != theirs.keyType then matches = false;
  else for (position, own) in zip(positions, 0..) do position = theirs.positionOf(ours.keys[own]);
  for position in positions do matches &&= position >= 0;
  if !matches && isParallel && first.isSparse() == other.isSparse() then
    halt("zippered ", if first.isSparse() then "sparse" else "associative", " domains do not match");
  const kept = positions[0..<(if matches then positions.size else 0)];
  return kept;
}

inline proc chpl_aligned(alignment: [] int, position: int) do
  return if alignment.size == 0 then position else alignment[position];

// What a sparse array has at the indices that its domain lacks.
proc _array.IRV ref where this.isSparse() do return spareOf(this).value;

private inline proc spareOf(a: []) ref {
  type pointer = __primitive("pointer type", chpl_box(a.eltType));
  const spare = __primitive("array spare", a);
  return __primitive("dereference", __primitive("convert", spare, pointer), 0);
}

proc chpl_takeIRV(a: []) do return chpl_take(spareOf(a));
proc chpl_makeIRV(a: [], in value: a.eltType) {
  belfry_array_add_spare(a.chpl_header);
  chpl_put(spareOf(a), value);
}

// An array of arrays takes the shape of its elements from `followed`, if that has one.
proc chpl_startIRV(a: [], const ref followed) {
  belfry_array_add_spare(a.chpl_header);
  if isArrayType(a.eltType) && followed.type == a.type {
    chpl_makeIRV(a, followed.IRV);
  } else if isArrayType(a.eltType) {
    const indices: __primitive("domain type", a.eltType), empty: [indices] a.eltType.eltType;
    chpl_makeIRV(a, empty);
  } else if !__primitive("has default", a.eltType) {
    chpl_unsupported("sparse arrays of '", a.eltType: string, "'");
  } else if !__primitive("defaults to zero", a.eltType) {
    var initial: a.eltType;
    chpl_makeIRV(a, initial);
  }
}

inline proc chpl_destroyIRV(a: []) do
  if __primitive("needs destructor", a.eltType) then chpl_discard(spareOf(a));

operator =(ref target: [], indices: domain(?))
where target.isRectangular() && indices.isAssociative() && !isDomainType(target.eltType) do
  compilerError("cannot assign to rectangular arrays from associative domains");

operator =(ref target: [], value: []) where target.isIrregular() && value.isIrregular() {
  if boundsChecking && target.isAssociative() && target.domain != value.domain then
    halt("zippered associative array does not match the iterated domain");
  if boundsChecking && target.size != value.size then
    halt("assigning between arrays of different sizes: ", target.size, " vs. ", value.size);
  for (element, i) in zip(target, target.domain) do element = value[i];
}

proc chpl_show(text: chpl_address, a: []) throws where a.isIrregular() {
  if a.isSparse() && a.chpl_isDealt {
    const d = gathered(a.domain);
    showAll(text, d, for i in d do a[i], " ", "\n");
  } else {
    showAll(text, a.domain, a, " ", "\n");
  }
  if a.isSparse() && a.rank > 1 && a.size > 0 then chpl_show(text, "\n");
}
