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

  const size = abs(stride) / gcd(stride, other.stride) * abs(other.stride);
  both._stride = size * sgn(stride) * sgn(other.stride);
  both._alignment = commonAlignment(this, other, size);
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
  while number < period && b.isAligned() && b.chpl_offset(number) != 0 do number += abs(a.stride);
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
      if !_ranges(d).contains(selectors(d)) then slice._ranges(0) = slice._ranges(0) # 0;
  return slice;
}

inline proc _array.this(d: domain(?)) where d.rank == this.rank && d.isRectangular() do
  return chpl_view(this, d._ranges);

inline proc _array.this(selectors...)
where selectors.size == this.rank && isSlicing(selectors.type) do
  return chpl_view(this, selectors);

inline operator #(a: [], counts) do return a[a.domain # counts];

inline proc _array.reindex(ranges: range(?) ...) do return this.reindex({(...ranges)});

// The same elements under other indices.
inline proc _array.reindex(d: domain(?)) {
  if d.rank != this.rank then
    compilerError("rank mismatch: cannot reindex an array of rank ", this.rank: string,
                  " with a domain of rank ", d.rank: string);
  var axes: d.rank * (6 * int);
  for param i in 0..<d.rank {
    const count = this.chpl_axis(i, chpl_axisField.count);
    if boundsChecking then
      __primitive("check", "halt reached - extent mismatch in dimension {}: cannot reindex {} " +
                  "elements with {} indices", count == d.dim(i).chpl_size, i, count, d.dim(i).chpl_size);
    axes(i) = ((...d.dim(i).chpl_axis), this.chpl_axis(i, chpl_axisField.pitch));
  }
  return __primitive("array view", d.type, true, this, 0, axes);
}

// An array that shares the elements of `a` that `selectors` pick.
inline proc chpl_view(a: [], selectors) {
  use chpl_axisField;
  const whole = a.domain, slice = whole.chpl_over((...slicedRanges(whole, selectors)));
  var axes: slice.rank * (6 * int), offset = 0;
  for param d in 0..<a.rank {
    const ownStep = a.chpl_axis(d, step), ownPitch = a.chpl_axis(d, pitch);
    var start: int;
    if isRange(selectors(d)) {
      param to = kept(selectors.type, d);
      const r = slice._ranges(to);
      checkSlice(d, chpl_spans(whole._ranges(d), selectors(d)));
      axes(to) = ((...r.chpl_axis), r.stride / ownStep * ownPitch);
      start = if r.isEmpty() then a.chpl_axis(d, first) else r.chpl_first: int;
    } else {
      checkSlice(d, whole._ranges(d).contains(selectors(d)));
      start = chpl_number(selectors(d)): int;
    }
    offset += (start - a.chpl_axis(d, first)) / ownStep * ownPitch;
  }
  param keepsRows = isRangeType(selectors(a.rank - 1).type);
  return __primitive("array view", slice.type, keepsRows, a, offset, axes);
}

private inline proc checkSlice(d: int, inside: bool) {
  if boundsChecking then
    __primitive("check", "halt reached - array slice out of bounds in dimension {}", inside, d);
}
