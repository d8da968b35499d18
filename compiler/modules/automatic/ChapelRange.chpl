// Ranges.

// The compiler relies on `both` and `one` coming first.
enum boundKind { both, low, high, neither }
enum strideKind { one, negOne, positive, negative, any }

// The indices are those between the bounds that equal the alignment modulo the stride.
record range {
  type idxType = int;
  param bounds = boundKind.both;
  param strides = strideKind.one;

  // As numbers. A side with no bound holds the limit of an enum or a bool, and otherwise nothing.
  var _low: chpl_boundType(idxType) = if hasOneValue(idxType) then 0 else 1;
  var _high: chpl_boundType(idxType) = if hasOneValue(idxType) then -1 else 0;
  var _stride: int =
    if strides == strideKind.negOne || strides == strideKind.negative then -1 else 1;
  // Below the size of the stride, or -1 if the range is not aligned.
  var _alignment: int = 0;
}

// Wide enough that the high bound of an empty range can be one below the low.
proc chpl_boundType(type idxType) type do return if idxType == uint then uint else int;

inline proc chpl_number(x) do return __primitive("convert", x, chpl_boundType(x.type));

private proc largest(type idxType) param {
  if isEnumType(idxType) then return chpl_enumSize(idxType) - 1;
  else return (idxType == bool): int;
}

private proc hasOneValue(type idxType) param do return isEnumType(idxType) && largest(idxType) == 0;

proc chpl_strideType(type idxType) type do
  return if isIntegralType(idxType) then int(numBits(idxType)) else int;

// Literals

inline proc chpl_range(low, high: low.type, param open: bool) {
  if open && low.type == uint then
    return if high == 0 then new range(uint) else chpl_range(low, high - 1, false);
  else
    return new range(low.type, _low = chpl_number(low), _high = chpl_number(high) - open);
}

inline proc chpl_rangeFrom(low) do
  return new range(low.type, boundKind.low, _low = chpl_number(low), _high = largest(low.type));

inline proc chpl_rangeUpTo(high, param open: bool) do
  return new range(high.type, boundKind.high, _low = 0, _high = chpl_number(high) - open);

inline proc chpl_rangeAll() do return new range(int, boundKind.neither);

// Queries

proc range.rank param do return 1;
proc range.hasLowBound() param do return bounds == boundKind.both || bounds == boundKind.low;
proc range.hasHighBound() param do return bounds == boundKind.both || bounds == boundKind.high;
proc range.isBounded() param do return bounds == boundKind.both;
proc range.hasUnitStride() param do
  return strides == strideKind.one || strides == strideKind.negOne;

// The stride as an `int`.
inline proc range.chpl_step do
  return if strides == strideKind.one then 1
    else if strides == strideKind.negOne then -1 else _stride;

inline proc range.stride do return _stride: chpl_strideType(idxType);
proc range.stride param where hasUnitStride() do return signOf(strides): chpl_strideType(idxType);

inline proc range.hasPositiveStride() do return chpl_step > 0;
inline proc range.hasNegativeStride() do return chpl_step < 0;
inline proc range.isAligned() do return isBounded() || hasUnitStride() || _alignment >= 0;
proc range.isAligned() param where hasUnitStride() do return true;
inline proc range.alignment do return chpl_index(_alignment);
proc range.alignment param where hasUnitStride() && isIntegralType(idxType) do return 0: idxType;
proc range.strType type do return chpl_strideType(idxType);
inline proc range.chpl_index(number) do return __primitive("convert", number, idxType);

// Whether there is a limit on that side, from a bound or from the index type.
proc range.chpl_endsLow param do return hasLowBound() || !isIntegralType(idxType);
proc range.chpl_endsHigh param do return hasHighBound() || !isIntegralType(idxType);

proc range.chpl_needs(param holds: bool, param query: string) param {
  if !holds then compilerError("can't query '", query, "' of a range that has no such bound");
}

inline proc range.lowBound { chpl_needs(chpl_endsLow, "lowBound"); return chpl_index(_low); }
inline proc range.highBound { chpl_needs(chpl_endsHigh, "highBound"); return chpl_index(_high); }
inline proc range.low { chpl_needs(chpl_endsLow, "low"); return chpl_end(chpl_lowest); }
inline proc range.high { chpl_needs(chpl_endsHigh, "high"); return chpl_end(chpl_highest); }
inline proc range.first do return chpl_end(chpl_first);
inline proc range.last do return chpl_end(if chpl_step > 0 then chpl_highest else chpl_lowest);
inline proc range.chpl_first do return if chpl_step > 0 then chpl_lowest else chpl_highest;

inline proc range.chpl_end(number) {
  if boundsChecking && !isBounded() then
    __primitive("check", "halt reached - Can't query the aligned bounds of an ambiguously aligned " +
                "range", isAligned());
  return chpl_index(number);
}

// How far `number` is above the nearest aligned number at or below it.
inline proc range.chpl_offset(number) do
  return mod(mod(number, abs(chpl_step): number.type): int - _alignment, abs(chpl_step));

inline proc range.chpl_lowest {
  if hasUnitStride() then return _low;
  else return _low + mod(-chpl_offset(_low), abs(chpl_step)): _low.type;
}

inline proc range.chpl_highest {
  if hasUnitStride() then return _high;
  else return _high - chpl_offset(_high): _high.type;
}

// Aligning a low bound near the end of the type may wrap it round.
inline proc range.chpl_misses(lowest) do
  return if hasUnitStride() then lowest > _high else (lowest > _high) | (lowest < _low);

inline proc range.isEmpty() do return chpl_endsLow && chpl_endsHigh && chpl_misses(chpl_lowest);
inline proc range.hasFirst() do
  return isAligned() && !isEmpty() && if chpl_step > 0 then chpl_endsLow else chpl_endsHigh;
inline proc range.hasLast() do
  return isAligned() && !isEmpty() && if chpl_step > 0 then chpl_endsHigh else chpl_endsLow;

// Modulo 2**64, and unchecked, so that the optimiser sees plain arithmetic.
inline proc range.chpl_size {
  chpl_needs(chpl_endsLow && chpl_endsHigh, "size");
  const low = chpl_lowest, span = _high: uint - low: uint;
  const steps = if hasUnitStride() then span else span / abs(chpl_step): uint;
  return if chpl_misses(low) then 0 else steps: int + 1;
}

inline proc range.size do return sizeAs(int);

inline proc range.sizeAs(type t: integral) {
  const size = chpl_size;
  if boundsChecking {
    param text = "halt reached - range.size exceeds max(" + t: string + ") for: '";
    const fits = isEmpty() | (size: uint - 1 < max(t): uint);
    // A check shows only `int`s, so the last digit of a `uint` goes apart.
    if idxType == uint && strides == strideKind.one then
      __primitive("check", text + "{}..{}{}'", fits, _low, _high / 10, _high % 10);
    else chpl_check(text + chpl_form(this) + "'", fits, chpl_figures(this));
  }
  return size: t;
}

inline proc range.contains(ind) where !isRange(ind) && (isIntegral(ind) || ind.type == idxType) {
  const number = chpl_number(ind);
  return (!hasLowBound() || number >= _low) && (!hasHighBound() || number <= _high) &&
         (hasUnitStride() || isAligned() && chpl_offset(number) == 0);
}

proc range.contains(other: range(?)) {
  if !isAligned() || !other.isAligned() then return false;
  if other.isEmpty() then return true;
  const single = other.isBounded() && other.chpl_lowest == other.chpl_highest;
  const member = if other.hasLowBound() then other.chpl_lowest
                 else if other.hasHighBound() then other.chpl_highest else other._alignment;
  return chpl_spans(this, other) && (other.hasLowBound() || !hasLowBound()) &&
         (other.hasHighBound() || !hasHighBound()) && (single || other.chpl_step % chpl_step == 0) &&
         (hasUnitStride() || chpl_offset(member) == 0);
}

// Whether the bounds that `inner` has lie within those of `outer`.
inline proc chpl_spans(outer: range(?), inner: range(?)) do
  return inner.isEmpty() ||
         (!outer.hasLowBound() || !inner.hasLowBound() || inner.chpl_lowest >= outer._low) &&
         (!outer.hasHighBound() || !inner.hasHighBound() || inner.chpl_highest <= outer._high);

inline proc range.indexOrder(ind: idxType) do
  return if contains(ind) then (chpl_number(ind) - chpl_first): int / chpl_step else -1;

inline proc range.orderToIndex(ord: integral) {
  if boundsChecking && chpl_endsLow && chpl_endsHigh then
    __primitive("check", "halt reached - invoking orderToIndex on an integer {} that is outside " +
                "the range's {} indices", ord: uint < chpl_size: uint, ord: int, chpl_size);
  return chpl_index(chpl_first: int + ord: int * chpl_step);
}

// What the compiler walks: the first index, the step, the count and both bounds. The count of an
// endless range is the largest `uint`.
inline proc range.chpl_axis {
  if !chpl_endsLow || !chpl_endsHigh {
    if bounds == boundKind.neither || strides == strideKind.one && !chpl_endsLow then
      compilerError("iteration over a range that has no first index");
    if boundsChecking && strides != strideKind.one then
      __primitive("check",
        "halt reached - iteration over a range that has no first index", hasFirst());
    return (chpl_first: int, chpl_step, -1, _low: int, _high: int);
  }
  // Of the 2**64 indices of `0..max(uint)`, no program will miss the last.
  const count = if idxType == uint && chpl_size == 0 && !isEmpty() then -1 else chpl_size;
  return (chpl_first: int, chpl_step, count, _low: int, _high: int);
}

inline proc chpl_axes(r: range(?)) {
  var axis = r.chpl_axis;
  // As for `uint`, the count of every `int` wraps to 0.
  if r.idxType == int && r.bounds == boundKind.both then
    axis(2) -= (r._low == min(int) && r._high == max(int) && axis(2) == 0): int;
  return (axis,);
}

// New ranges from old

// The same indices between other bounds.
inline proc range.chpl_between(low, high, param bounds = boundKind.both) do
  return new range(idxType, bounds, strides, low: _low.type, high: _low.type, _stride, _alignment);

proc chpl_stridesOf(param step: integral) param do
  return if step == 1 then strideKind.one else if step == -1 then strideKind.negOne
         else if step > 0 then strideKind.positive else strideKind.negative;

private proc signOf(param kind: strideKind) param do
  return if kind == strideKind.any then 0
         else if kind == strideKind.one || kind == strideKind.positive then 1 else -1;

// The kind of the product of two strides.
proc chpl_stridesProduct(param a: strideKind, param b: strideKind) param {
  param unit = (a == strideKind.one || a == strideKind.negOne) &&
               (b == strideKind.one || b == strideKind.negOne);
  param sign = signOf(a) * signOf(b);
  return if sign == 0 then strideKind.any else chpl_stridesOf(if unit then sign else 2 * sign);
}

// The narrowest kind that covers both.
proc chpl_stridesUnion(param a: strideKind, param b: strideKind) param do
  return if a == b then a else if signOf(a) != signOf(b) then strideKind.any
         else chpl_stridesOf(2 * signOf(a));

inline operator by(r: range(?), param step: integral) {
  type t = chpl_strideType(r.idxType);
  if step == 0 then compilerError("the step argument of the 'by' operator is zero");
  if step > max(t) || step < min(t) then compilerError(tooLarge(t));
  return stepped(r, step: int, chpl_stridesOf(step));
}

inline operator by(r: range(?), step: integral) {
  type t = chpl_strideType(r.idxType);
  if boundsChecking {
    __primitive("check",
      "halt reached - the step argument of the 'by' operator is zero", step != 0);
    if !isCoercible(step.type, t) then
      __primitive("check", "halt reached - " + tooLarge(t), step <= max(t) && step >= min(t));
  }
  return stepped(r, step: int, if isUint(step) then strideKind.positive else strideKind.any);
}

private proc tooLarge(type t) param do
  return "the step argument of the 'by' operator is too large and cannot be represented within " +
         "the range's stride type " + t: string;

private inline proc stepped(r: range(?), step: int, param kind: strideKind) {
  const stride = r.chpl_step * step, size = abs(stride): r._low.type;
  const alignment = if !r.isAligned() then -1
                    else if stride > 0 && r.chpl_endsLow then mod(r.chpl_lowest, size): int
                    else if stride < 0 && r.chpl_endsHigh then mod(r.chpl_highest, size): int
                    else if !r.isBounded() && abs(step) != 1 then -1 else r._alignment;
  return new range(r.idxType, r.bounds, chpl_stridesProduct(r.strides, kind),
                   r._low, r._high, stride, alignment);
}

inline operator align(in r: range(?), alignment) {
  if !r.hasUnitStride() then
    r._alignment = mod(chpl_number(alignment), abs(r.chpl_step): chpl_number(alignment).type): int;
  return r;
}

// The first `count` indices, or the last if it is negative.
inline operator #(r: range(?), count: integral) {
  const span = count: int * r.chpl_step, fromLow = span > 0 || span == 0 && r.chpl_endsLow;
  if boundsChecking {
    if r.isBounded() {
      __primitive("check", "halt reached - range of size {} is too small for counting {} elements",
                  abs(count: int): uint <= r.chpl_size: uint || r.chpl_size == 0 && !r.isEmpty(),
                  r.chpl_size, abs(count: int));
    } else {
      __primitive("check", "halt reached - count -- Cannot count off elements from a range which " +
                  "is ambiguously aligned.", r.isAligned());
      __primitive("check", "halt reached - With a positive count, the range must have a first index.",
                  count <= 0 || r.hasFirst());
      __primitive("check", "halt reached - With a negative count, the range must have a last index.",
                  count >= 0 || r.hasLast());
    }
  }
  const reach = span: r._low.type;
  var low = r._low, high = r._high;
  // With a stride, the span of the last index may reach past the bound, and even past the type.
  const keepsBounds = r.isBounded() && (high < low || abs(span): uint > high: uint - low: uint);
  if r.chpl_endsLow && (fromLow || !r.chpl_endsHigh) {
    high = if keepsBounds then high else low + reach - 1;
  } else {
    low = if keepsBounds then low else high + reach + 1;
  }
  if (r.idxType == uint || r.isBounded() && low == min(int)) && count == 0 then (low, high) = (1, 0);
  return r.chpl_between(low, high);
}

// `r` without the indices beyond the size of `a`.
inline proc chpl_enoughFor(r: range(?), a: []) do
  return if r.isBounded() then r # min(r.size, a.size) else r;

private proc checkMovable(type idxType, param method: string) param {
  if hasOneValue(idxType) then
    compilerError("can't apply '.", method, "()' to a range whose 'idxType' only has one value");
}

inline proc range.translate(offset: integral) {
  checkMovable(idxType, "translate");
  var moved = chpl_between(_low: int + offset: int, _high: int + offset: int, bounds);
  if !hasUnitStride() && isAligned() then
    moved._alignment = mod(_alignment + offset: int, abs(chpl_step));
  return moved;
}

inline operator +(r: range(?), offset: integral) do return r.translate(offset);
inline operator +(offset: integral, r: range(?)) do return r.translate(offset);
inline operator -(r: range(?), offset: integral) do return r.translate(-(offset: int));

inline operator +=(ref r: range(?), offset: integral) do r = r + offset;
inline operator -=(ref r: range(?), offset: integral) do r = r - offset;

// The same bounds and stride, aligned `offset` from the first index.
inline proc range.offset(offset: integral) {
  checkMovable(idxType, "offset");
  if strides == strideKind.one {
    chpl_needs(hasLowBound(), "offset");
    compilerWarning("invoking 'offset' on an unstrided range has no effect.");
  }
  if boundsChecking then
    __primitive("check", "halt reached - invoking 'offset' on a range without a first index",
                hasFirst());
  return this align chpl_first: int + offset: int;
}

inline proc range.expand(offset: integral) {
  checkMovable(idxType, "expand");
  chpl_needs(isBounded(), "expand");
  return chpl_between(_low: int - offset: int, _high: int + offset: int);
}

inline proc range.interior(offset: integral) {
  chpl_needs(isBounded(), "interior");
  const low = _low: int, high = _high: int, n = offset: int;
  if boundsChecking then
    __primitive("check", "halt reached - can't compute the interior {} elements of a range with " +
                "size {}", abs(n): uint <= chpl_size: uint, n, chpl_size);
  return chpl_between(if n > 0 then high - n + 1 else low, if n < 0 then low - n - 1 else high);
}

inline proc range.exterior(offset: integral) {
  checkMovable(idxType, "exterior");
  chpl_needs(isBounded(), "exterior");
  const low = _low: int, high = _high: int, n = offset: int;
  return chpl_between(if n > 0 then high + 1 else low + n, if n < 0 then low - 1 else high + n);
}

inline operator ==(a: range(?), b: range(?)) {
  if a.bounds != b.bounds then return false;
  else if a.isBounded() then
    return a.chpl_size == b.chpl_size && a.isEmpty() == b.isEmpty() &&
           (a.isEmpty() || a.chpl_first == b.chpl_first) &&
           (a.chpl_size: uint <= 1 || a.chpl_step == b.chpl_step);
  else if !a.isAligned() then return !b.isAligned() && a._stride == b._stride &&
                                     a._low == b._low && a._high == b._high;
  else return a.chpl_step == b.chpl_step && a.contains(b) && b.contains(a);
}

inline operator !=(a: range(?), b: range(?)) do return !(a == b);

// Conversions

proc chpl_converts(type from: range(?), type to: range(?)) param do
  return from.bounds == to.bounds && isCoercible(from.idxType, to.idxType) &&
         chpl_stridesUnion(from.strides, to.strides) == to.strides;

inline proc chpl_convert(r: range(?), type t) do
  return new t(_low = r._low: chpl_boundType(t.idxType), _high = r._high: chpl_boundType(t.idxType),
               _stride = r.chpl_step, _alignment = r._alignment);

inline operator :(r: range(?), type t: range(?)) where r.bounds == t.bounds && !isRenumbered(r, t) {
  __primitive("check", "halt reached - bad cast from stride {} to strideKind." + t.strides: string,
              hasStrideOf(r, t), r.chpl_step);
  return chpl_convert(r, t);
}

// The bounds go by their values, which an enum may lack.
operator :(r: range(?), type t: range(?)) throws where r.bounds == t.bounds && isRenumbered(r, t) {
  var cast = r: range(r.idxType, r.bounds, t.strides), low = 0, high = largest(t.idxType);
  if r.hasLowBound() then low = chpl_number(r.lowBound: int: t.idxType): int;
  if r.hasHighBound() then high = chpl_number(r.highBound: int: t.idxType): int;
  return chpl_convert(cast, t).chpl_between(low, high, t.bounds);
}

private proc isRenumbered(r, type t) param do
  return r.idxType != t.idxType && (isEnumType(r.idxType) || isEnumType(t.idxType));

private inline proc hasStrideOf(r, type t) do
  return chpl_convert(r, t).chpl_step == r.chpl_step && r.chpl_step * signOf(t.strides) >= 0;

proc range.tryCast(type t: range(?)) throws where bounds == t.bounds {
  if !hasStrideOf(this, t) then
    throw new IllegalArgumentError("bad cast from stride " + stride: string + " to strideKind." +
                                   t.strides: string);
  const cast = this: t;
  if !isRenumbered(this, t) then
    if hasLowBound() && cast.lowBound != lowBound || hasHighBound() && cast.highBound != highBound then
      throw new IllegalArgumentError("bad cast from " + this: string + " to " + t: string);
  return cast;
}

// Text

// Unlike a `halt` with a message, this does not make a task wait for its kernel. It holds 32 figures.
inline proc chpl_check(param text: string, holds: bool, figures: _tuple) do
  __primitive("check", text, holds, (...figures));

// How a check spells bounded ranges, with a `{}` for each of their `chpl_figures`.
proc chpl_form(r: range(?)) param do
  return if r.strides == strideKind.one then "{}..{}" else "{}..{} by {}";
proc chpl_form(r, rest...) param do return chpl_form(r) + ", " + chpl_form((...rest));

inline proc chpl_figures(r: range(?)) do
  return if r.strides == strideKind.one then (r._low, r._high) else (r._low, r._high, r._stride);
inline proc chpl_figures(r, rest...) do return ((...chpl_figures(r)), (...chpl_figures((...rest))));

proc chpl_show(text: chpl_address, r: range(?)) {
  // No constant comes before the first.
  const isOpen = isEnumType(r.idxType) && r._high == -1;
  if r.hasLowBound() then chpl_show(text, r.lowBound);
  chpl_show(text, "..");
  if isOpen then chpl_show(text, "<");
  if r.hasHighBound() then chpl_show(text, r.chpl_index(if isOpen then 0 else r._high));
  if r.chpl_step == 1 then return;
  chpl_show(text, " by ");
  chpl_show(text, r.chpl_step);
  const natural = if r.chpl_step > 0 then r.hasLowBound() && r.chpl_lowest == r._low
                  else r.hasHighBound() && r.chpl_highest == r._high;
  if r.chpl_step == -1 || natural || !r.isAligned() then return;
  chpl_show(text, " align ");
  chpl_show(text, r.alignment);
}
