// Slices of ranges, domains and arrays.

// The indices that are in both.
inline proc range.this(other: range(?)) {
  param low = hasLowBound() || other.hasLowBound(), high = hasHighBound() || other.hasHighBound();
  param kind = if low && high then boundKind.both else if low then boundKind.low
               else if high then boundKind.high else boundKind.neither;
  var both = new range(idxType, kind, chpl_stridesProduct(strides, other.strides), _low, _high);
  const otherLow = nearest(other._low, _low.type), otherHigh = nearest(other._high, _high.type);
  if other.hasLowBound() then both._low = if hasLowBound() then max(_low, otherLow) else otherLow;
  if other.hasHighBound() then
    both._high = if hasHighBound() then min(_high, otherHigh) else otherHigh;
  if other._low.type != _low.type then
    if other.hasLowBound() && other._low > otherLow ||
       other.hasHighBound() && other._high < otherHigh then (both._low, both._high) = (1, 0);
  if both.hasUnitStride() then return both;

  const size = abs(chpl_step) / gcd(chpl_step, other.chpl_step) * abs(other.chpl_step);
  both._stride = size * sgn(chpl_step) * sgn(other.chpl_step);
  both._alignment = commonAlignment(this, other, size);
  // An unaligned `other` leaves the choice open, so the slice starts at its bound if it can.
  if !other.isAligned() && (if both._stride > 0 then low else high) {
    const start = if both._stride > 0 then both._low else both._high;
    if chpl_offset(start) == 0 then both._alignment = mod(start, size: start.type): int;
  }
  if boundsChecking && !both.isBounded() then
    __primitive("check", "halt reached - could not represent range slice - it needs to be empty, " +
                "but the slice type is not bounded", both._alignment >= 0);
  if both._alignment < 0 then
    (both._low, both._high, both._alignment) = (1, 0, (both._stride > 0): int % size);
  return both;
}

// The `t` that is nearest to `bound`, which may be of the other signedness.
private inline proc nearest(bound, type t) {
  if bound.type == t then return bound;
  else if t == uint then return max(bound, 0): uint;
  else return min(bound, max(int): uint): int;
}

// The least number below `period` that both ranges are aligned to, or -1.
private proc commonAlignment(a: range(?), b: range(?), period: int) {
  var number = max(a._alignment, 0);
  while number < period && b.isAligned() && b.chpl_offset(number) != 0 do number += abs(a.chpl_step);
  return if number < period then number else -1;
}

// How many of the first `count` selectors are ranges, and so keep their dimension.
private proc kept(type selectors, param count: int) param {
  if count == 0 then return 0;
  else return kept(selectors, count - 1) + isRangeType(selectors(count - 1)): int;
}

private proc isSlicing(type selectors) param do return kept(selectors, selectors.size) > 0;

// The ranges of the dimensions from `d` on that `selectors` keep. There is at least one.
private inline proc slicedRanges(whole: domain(?), selectors, param d = 0) {
  if !isRange(selectors(d)) then return slicedRanges(whole, selectors, d + 1);
  else if kept(selectors.type, d + 1) == kept(selectors.type, whole.rank) then
    return (whole._ranges(d)[selectors(d)],);
  else return (whole._ranges(d)[selectors(d)], (...slicedRanges(whole, selectors, d + 1)));
}

inline proc domain.this(other: domain(?)) where other.rank == rank && other.isRectangular() do
  return this[(...other._ranges)];

inline proc domain.this(selectors...rank) where isSlicing(selectors.type) {
  var slice = chpl_over((...slicedRanges(this, selectors)));
  for param d in 0..<rank do
    if !isRange(selectors(d)) then
      if !_ranges(d).contains(selectors(d)) then slice.clear();
  return slice;
}

inline proc _array.this(d: domain(?)) where d.rank == this.rank && d.isRectangular() do
  return chpl_view(this, d._ranges, isDomain = true);

inline proc _array.this(selectors...)
where selectors.size == this.rank && isSlicing(selectors.type) do
  return chpl_view(this, selectors);

inline operator #(a: [], counts) do return a[a.domain # counts];

inline proc _array.reindex(newDims: range(?) ...) do return this.reindex({(...newDims)});

// The same elements under other indices.
inline proc _array.reindex(newDomain: domain(?)) {
  const ref d = newDomain;
  if !this.isRectangular() || !d.isRectangular() then
    compilerError("only a rectangular array can be reindexed, and only with a rectangular domain");
  if d.rank != this.rank then
    compilerError("rank mismatch: cannot reindex an array of rank ", this.rank: string,
                  " with a domain of rank ", d.rank: string);
  var axes: d.rank * (6 * int);
  for param i in 0..<d.rank {
    if boundsChecking {
      const from = this.dim(i), to = d.dim(i);
      chpl_check("halt reached - extent mismatch in dimension " + (i + 1): string +
                 ": cannot reindex() from " + chpl_form(from) + " to " + chpl_form(to),
                 from.chpl_size == to.chpl_size, chpl_figures(from, to));
    }
    axes(i) = ((...d.dim(i).chpl_axis), this.chpl_axis(i, chpl_axisField.pitch));
  }
  if !this.chpl_isDealt || this.domain.chpl_dealt == chpl_dealing.copies then
    return __primitive("array view", {(...d._ranges)}.type, true, this, 0, axes);
  const indices = {(...d._ranges)} dmapped this.domain.distribution.chpl_reindexed(this.domain, d);
  return __primitive("array view", indices.type, true, this, 0, axes, indices._map);
}

// An array that shares the elements of `a` that `selectors` pick. A range with a negative stride turns
// its dimension round, but a domain runs its own way.
inline proc chpl_view(a: [], selectors, param isDomain = false) {
  if a.isAssociative() then compilerError("an associative array cannot be sliced");
  if a.isSparse() then chpl_unsupported("slices of sparse arrays");
  use chpl_axisField;
  param ascends = a.strides == strideKind.one || a.strides == strideKind.positive;
  const whole = a.domain;
  if boundsChecking then checkSlice(whole, selectors);
  const slice = whole.chpl_over((...if isDomain && !ascends then selectors
                                    else slicedRanges(whole, selectors)));
  var axes: slice.rank * (6 * int), offset = 0;
  for param d in 0..<a.rank {
    const ownStep = a.chpl_axis(d, step), ownPitch = a.chpl_axis(d, pitch);
    var start: int;
    if isRange(selectors(d)) {
      param to = kept(selectors.type, d);
      const r = slice._ranges(to);
      axes(to) = ((...r.chpl_axis), r.chpl_step / ownStep * ownPitch);
      start = if r.isEmpty() then a.chpl_axis(d, first) else r.chpl_first: int;
    } else {
      start = chpl_number(selectors(d)): int;
    }
    offset += (start - a.chpl_axis(d, first)) / ownStep * ownPitch;
  }
  param keepsRows = isRangeType(selectors(a.rank - 1).type);
  return __primitive("array view", slice.type, keepsRows, a, offset, axes);
}

// Every index that `selectors` name must be in `whole`.
private inline proc checkSlice(whole: domain(?), selectors) {
  param start = "halt reached - array slice out of bounds", rank = whole.rank;
  for param d in 0..<rank {
    const own = whole._ranges(d), selector = selectors(d);
    if !isRange(selector) {
      __primitive("check", start + " in dimension {}: {}", own.contains(selector), d,
                  chpl_number(selector));
    } else if selector.bounds != boundKind.neither {
      const named = completed(selector, own);
      const inside = if own.hasUnitStride() then chpl_spans(own, named) else own.contains(named);
      // A check holds too few figures for more dimensions.
      if kept(selectors.type, rank) < rank || rank > 4 {
        chpl_check(start + " in dimension " + d: string + ": " + chpl_form(named), inside,
                   chpl_figures(named));
      } else if rank == 1 {
        chpl_check(start + "\nnote: slice index was " + chpl_form(named) + " but array bounds are " +
                   chpl_form(own), inside, chpl_figures(named, own));
      } else {
        const all = allCompleted(whole, selectors);
        chpl_check(start + "\nnote: slice index was (" + chpl_form((...all)) +
                   ") but array bounds are (" + chpl_form((...whole._ranges)) +
                   ")\nnote: out of bounds in dimension " + d: string + " because slice index " +
                   chpl_form(named) + " is not in " + chpl_form(own), inside,
                   chpl_figures((...all), (...whole._ranges), named, own));
      }
    }
  }
}

// `r` with the bounds and the alignment that it lacks taken from `own`.
private inline proc completed(r: range(?), own: range(?)) do
  return r.chpl_between(if r.hasLowBound() then r._low else own._low,
                        if r.hasHighBound() then r._high else own._high)
         align (if r.isAligned() then r._alignment else own._alignment);

private inline proc allCompleted(whole: domain(?), ranges, param d = 0) {
  const one = completed(ranges(d), whole._ranges(d));
  return if d == whole.rank - 1 then (one,) else (one, (...allCompleted(whole, ranges, d + 1)));
}
