// Arrays. The compiler allocates, indexes and walks them.

proc _array.eltType type do return __primitive("element type", this.type);
proc type _array.eltType type do return __primitive("element type", this);
proc _array.idxType type do return __primitive("domain type", this.type).idxType;
proc type _array.idxType type do return __primitive("domain type", this).idxType;
proc _array.rank param do return __primitive("domain type", this.type).rank;
proc type _array.rank param do return __primitive("domain type", this).rank;
proc _array.strides param do return __primitive("domain type", this.type).strides;
proc _array.fullIdxType type do return index(this.rank, this.idxType);
proc _array.chpl_kind param do return __primitive("domain type", this.type).chpl_kind;
proc _array.isRectangular() param do return this.chpl_kind == chpl_domainKind.rectangular;
proc _array.isDefaultRectangular() param do return this.isRectangular();
proc _array.isAssociative() param do return this.chpl_kind == chpl_domainKind.associative;
proc _array.isSparse() param do return this.chpl_kind == chpl_domainKind.sparseSubdomain;
proc _array.isIrregular() param do return !this.isRectangular();
proc _array.chpl_isDealt param do return __primitive("domain type", this.type).chpl_dealt != chpl_dealing.whole;
proc _array.hasSingleLocalSubdomain() param do return this.domain.hasSingleLocalSubdomain();

// The facts that an array's header holds about each dimension, in its order.
enum chpl_axisField { first, step, count, low, high, pitch }

inline proc _array.chpl_axis(param d: int, param field: chpl_axisField) do
  return __primitive("array axis", this, d, field);

inline proc chpl_domainOf(a: []) {
  use chpl_axisField;
  var d: __primitive("domain type", a.type);
  for param i in 0..<a.rank {
    ref r = d._ranges(i);
    r._low = a.chpl_axis(i, low): r._low.type;
    r._high = a.chpl_axis(i, high): r._high.type;
    if !r.hasUnitStride() {
      r._stride = a.chpl_axis(i, step);
      r._alignment = mod(a.chpl_axis(i, first), abs(r._stride));
    }
  }
  return new (d.type)(_ranges = d._ranges, _number = __primitive("array domain", a),
                      _map = if a.chpl_isDealt then __primitive("array map", a) else none);
}

inline proc _array.domain do return chpl_domainOf(this);
inline proc _array.indices where this.isRectangular() do return {(...this.dims())};
inline proc _array.dims() do return this.domain.dims();
inline proc _array.dim(d: integral) do return this.domain.dim(d);
inline proc _array.isEmpty() do return this.size == 0;
inline proc _array.sizeAs(type t: integral) do return this.size: t;
inline proc _array.count(val: this.eltType) do return + reduce (this == val);
inline proc _array.first { checkEnd(this, "first"); return this[this.domain.first]; }
inline proc _array.last { checkEnd(this, "last"); return this[this.domain.last]; }

private inline proc checkEnd(a: [], param end: string) {
  if a.rank != 1 || !a.isRectangular() then
    compilerError(end, " is only supported on 1D rectangular arrays");
  if boundsChecking then
    __primitive("check", "halt reached - " + end + " called on an empty array", a.size > 0);
}

private extern proc belfry_array_box_on(array: chpl_address, node: int, nth: int, ref spans: int): int;

inline proc _array.localSubdomain(loc = here) {
  if this.chpl_isDealt || !this.isRectangular() then return this.domain.localSubdomain(loc);
  var box = chpl_detached(this.domain);
  if __primitive("names nodes") then if !findBox(this, loc, 0, box) then box.clear();
  return box;
}

iter _array.localSubdomains(loc = here) {
  if this.chpl_isDealt || !this.isRectangular() {
    for box in this.domain.localSubdomains(loc) do yield box;
  } else {
    var box = chpl_detached(this.domain);
    for nth in 0.. do if findBox(this, loc, nth, box) then yield box; else break;
  }
}

// An array whose domain is not distributed may be a slice, of lower rank, of one that is.
private proc findBox(a: [], place: locale, nth: int, ref box: domain(?)) {
  var spans: a.rank * (3 * int);
  if belfry_array_box_on(a.chpl_header, place.id, nth, spans(0)(0)) == 0 then return false;
  for param d in 0..<a.rank {
    const (first, step, count) = spans(d), whole = a.dim(d);
    if step != 1 && count > 1 then
      __primitive("check", "not supported yet: the local subdomain of such a slice of a cyclic array", false);
    const ends = (whole.orderToIndex(first), whole.orderToIndex(first + count - 1));
    box._ranges(d) = whole[min((...ends))..max((...ends))];
  }
  return true;
}

inline proc _array.localSlice(selectors...) do return this[(...selectors)];
inline proc _array.localAccess(i...) ref do return this[(...i)];
inline proc _array.localAccess(i...) const ref do return this[(...i)];
inline proc _array.targetLocales() do
  return if this.chpl_isDealt then this.domain.targetLocales() else [this.locale];

// Sets `idx` to the first index at which `val` is, if there is one.
proc _array.find(val: this.eltType, ref idx: this.fullIdxType) {
  for (element, candidate) in zip(this, this.domain) do
    if element == val {
      idx = candidate;
      return true;
    }
  return false;
}

// One below the lowest index if `val` is absent.
proc _array.find(val: this.eltType) {
  var idx: this.fullIdxType;
  return if this.find(val, idx) then idx else this.domain.lowBound - 1;
}

inline proc _array.shape {
  var sizes: this.rank * int;
  for param d in 0..<this.rank do sizes(d) = this.chpl_axis(d, chpl_axisField.count);
  return sizes;
}

inline proc _array.size {
  var product = 1;
  for param d in 0..<this.rank do product *= this.chpl_axis(d, chpl_axisField.count);
  return product;
}

inline proc _array.equals(that: []) {
  if this.rank != that.rank then return false;
  else return this.shape == that.shape && && reduce (this == that);
}

proc reshape(A: [], const ref D: domain(?)) where !__primitive("preview edition") do
  return chpl_reshapedCopy(A, D);

inline proc reshape(arr: [], const ref dom: domain(?), checkDims = true, param copy = false)
where __primitive("preview edition") {
  use ChapelReshape;
  if boundsChecking && checkDims then checkDimensions(arr.shape, dom.shape);
  if copy then return chpl_reshapedCopy(arr, dom); else return reshapedView(arr, dom);
}

// What follows variable arguments cannot be left out.
inline proc reshape(arr: [], ranges: range(?)...) where __primitive("preview edition") do
  return reshape(arr, (...ranges), true, false);
inline proc reshape(arr: [], ranges: range(?)..., checkDims: bool)
where __primitive("preview edition") do return reshape(arr, (...ranges), checkDims, false);
inline proc reshape(arr: [], ranges: range(?)..., param copy: bool)
where __primitive("preview edition") do return reshape(arr, (...ranges), true, copy);

inline proc reshape(arr: [], ranges: range(?)..., checkDims: bool, param copy: bool)
where __primitive("preview edition") {
  if ranges.size == 1 && ranges(0).bounds == boundKind.low then
    return reshape(arr, {ranges(0) # arr.size}, checkDims, copy);
  else return reshape(arr, {(...ranges)}, checkDims, copy);
}

proc chpl_reshapedCopy(A: [], const ref D: domain(?)) {
  if A.size != D.size then
    halt("reshape(A,D) is invoked when A has ",
      A.size, " elements, but D has ", D.size, " indices");
  var reshaped: [D] A.eltType;
  for (from, order) in zip(A, 0..) do reshaped[D.orderToIndex(order)] = from;
  return reshaped;
}

proc _array.tryCopy() throws do return this.domain.tryCreateArray(this.eltType, this);

// One transfer between any two locales, unless the target is distributed. Other assignments are promoted.
inline operator =(ref target: [], value: [])
where target.eltType == value.eltType && __primitive("assigns bits", target.eltType) &&
      target.rank == value.rank && target.isRectangular() && value.isRectangular() {
  if boundsChecking {
    const to = target.shape, from = value.shape;
    for param d in 0..<target.rank do
      __primitive("check", "halt reached - assigning between arrays of different shapes in " +
                  "dimension {}: {} vs. {}", to(d) == from(d), d, to(d), from(d));
  }
  if target.chpl_isDealt then forall (to, from) in zip(target, value) do to = from;
  else __primitive("array copy", target, value);
}

// A tuple with a tuple for each row.
inline operator =(ref target: [], rows: _tuple)
where target.rank > 1 && target.isRectangular() && isTuple(rows(0)) && !isTupleType(target.eltType) {
  if boundsChecking then
    __primitive("check", "halt reached - assigning {} rows to an array of {}",
                rows.size == target.shape(0), rows.size, target.shape(0));
  var whole: (target.rank - 1) * range(int, boundKind.neither);
  for param i in 0..<rows.size do target[target.dim(0).orderToIndex(i), (...whole)] = rows(i);
}

private extern proc belfry_array_swap(site: chpl_cString, a: chpl_address, b: chpl_address): int;

inline proc _array.chpl_header do return __primitive("array header", this);

inline operator <=>(ref a: [], ref b: []) {
  var isDone = false;
  if a.type == b.type && !__primitive("is view", a) && !__primitive("is view", b) &&
     a.isRectangular() && __primitive("assigns bits", a.eltType) {
    if chpl_inEligibleLoop() != 0 { }
    else isDone = belfry_array_swap(chpl_site, a.chpl_header, b.chpl_header) != 0;
  }
  if !isDone then forall (x, y) in zip(a, b) do x <=> y;
}

inline proc chpl_copy(source: []) {
  if __primitive("is flat", source.eltType) {
    var copy: [source.domain] source.eltType = source;
    return copy;
  }
  return for element in source do element;
}

// Not inline, since each way out of a scope would get its own copy of the loop.
pragma "no gpu codegen"
private proc destroyElements(ref a: []) {
  param dealing = __primitive("domain type", a.type).chpl_dealt;
  if dealing == chpl_dealing.copies then a.domain.distribution.chpl_end(a);
  if a.chpl_isDealt && dealing != chpl_dealing.copies then forall element in a do chpl_destroy(element);
  else for element in a do chpl_destroy(element);
}

inline proc chpl_destroy(ref a: []) {
  if __primitive("needs destructor", a.eltType) && !__primitive("is view", a) then
    destroyElements(a);
  if a.isSparse() then chpl_destroyIRV(a);
  const table = if a.isRectangular() then none else a.chpl_table;
  __primitive("array free", a);
  if !a.isRectangular() then table.release();
}

inline proc chpl_checkFormalDomain(actual: [], formal: domain(?)) {
  if actual.rank != formal.rank then
    compilerError("Rank mismatch passing array argument: expected ", formal.rank: string,
                  " but got ", actual.rank: string);
  if !boundsChecking then return;
  param start = "Domain mismatch passing array argument:\n  Formal domain is: ",
        middle = "\n  Actual domain is: ";
  // A check holds the figures of five dimensions.
  if actual.isRectangular() && formal.isRectangular() && formal.rank <= 5 {
    const wanted = formal.dims(), given = actual.dims();
    chpl_check("halt reached - " + start + "{" + chpl_form((...wanted)) + "}" + middle + "{" +
               chpl_form((...given)) + "}", actual.domain == formal,
               chpl_figures((...wanted), (...given)));
  } else if actual.domain != formal {
    halt(start, formal, middle, actual.domain);
  }
}

// Spaces along the last dimension, and a line break for each dimension that starts again.
proc chpl_show(text: chpl_address, a: []) throws {
  if a.chpl_isDealt && __primitive("assigns bits", a.eltType) && __primitive("has default", a.eltType) {
    const gathered: [a.indices] a.eltType = a;
    return chpl_show(text, gathered);
  }
  const shape = a.shape;
  // Rows are parted even if they hold nothing.
  var rows = if a.size == 0 then 1 else 0;
  for param d in 0..<a.rank - 1 {
    rows *= shape(d);
    for 2..rows do chpl_show(text, "\n");
  }
  // A falling range, sliced by itself, rises.
  param rises = a.strides == strideKind.one || a.strides == strideKind.positive;
  const ref rising = if rises then a else a[(...a.dims())];
  for (element, order) in zip(rising, 0..) {
    if order > 0 {
      var run = shape(a.rank - 1);
      if a.rank == 1 || order % run != 0 then chpl_show(text, " ");
      for param d in 0..<a.rank - 1 by -1 {
        if order % run == 0 then chpl_show(text, "\n");
        run *= shape(d);
      }
    }
    chpl_show(text, element);
  }
}

// An iterator, a loop expression or a promoted call is shown in one row, whatever its shape.
proc chpl_show(text: chpl_address, lazy: _iteratorRecord) {
  const elements = lazy;
  for (element, order) in zip(elements, 0..) {
    if order > 0 then chpl_show(text, " ");
    chpl_show(text, element);
  }
}
