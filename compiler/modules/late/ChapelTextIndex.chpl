// Positions in a string, counted in bytes or in codepoints.

record byteIndex {
  var _position: int;

  proc init(position = 0) do _position = position;
  proc init=(other: byteIndex) do _position = other._position;
  proc init=(position: int) do _position = position;
}

record codepointIndex {
  var _position: int;

  proc init(position = 0) do _position = position;
  proc init=(other: codepointIndex) do _position = other._position;
  proc init=(position: int) do _position = position;
}

private proc isIndex(type t) param do return t == byteIndex || t == codepointIndex;

// Two indices of one kind, or an index and an integer.
private proc goTogether(type a, type b) param do
  return isIndex(a) && (a == b || isIntegralType(b)) || isIntegralType(a) && isIndex(b);

private inline proc number(x) do return if isIndex(x.type) then x._position else x: int;

inline operator :(i, type t: integral) where isIndex(i.type) do return i._position: t;
inline operator :(i, type t: string) where isIndex(i.type) do return i._position: t;
inline operator :(i: integral, type t) where isIndex(t) do return new t(i: int);
inline operator =(ref i, value) where isIndex(i.type) && goTogether(i.type, value.type) do
  i._position = number(value);

inline operator ==(a, b) where goTogether(a.type, b.type) do return number(a) == number(b);
inline operator !=(a, b) where goTogether(a.type, b.type) do return number(a) != number(b);
inline operator <(a, b) where goTogether(a.type, b.type) do return number(a) < number(b);
inline operator <=(a, b) where goTogether(a.type, b.type) do return number(a) <= number(b);
inline operator >(a, b) where goTogether(a.type, b.type) do return number(a) > number(b);
inline operator >=(a, b) where goTogether(a.type, b.type) do return number(a) >= number(b);
inline operator !(i) where isIndex(i.type) do return i._position == 0;

inline operator +(a, b) where goTogether(a.type, b.type) do
  return (number(a) + number(b)): (if isIndex(a.type) then a.type else b.type);
inline operator -(a, b) where isIndex(a.type) && goTogether(a.type, b.type) do
  return (number(a) - number(b)): (if isIndex(b.type) then int else a.type);

proc chpl_show(text: chpl_address, i: byteIndex) do chpl_show(text, i._position);
proc chpl_show(text: chpl_address, i: codepointIndex) do chpl_show(text, i._position);

// A range whose bounds are `byteIndex`es.
record chpl_byteRange {
  var offsets: range(?);
}

// The compiler calls this with the range of the numbers of two bounds of type `t`.
inline proc chpl_textRange(numbers: range(?), type t) do
  return if t == byteIndex then new chpl_byteRange(numbers) else numbers;

private inline proc inBytes(offsets: range(?)) do return new chpl_byteRange(offsets);

inline operator #(r: chpl_byteRange(?), count) do return inBytes(r.offsets # number(count));
inline operator by(r: chpl_byteRange(?), step: integral) do return inBytes(r.offsets by step);
inline operator align(r: chpl_byteRange(?), i) do return inBytes(r.offsets align number(i));

proc chpl_byteRange.idxType type do return byteIndex;
proc chpl_byteRange.strides param do return offsets.strides;
inline proc chpl_byteRange.stride do return offsets.stride;
inline proc chpl_byteRange.size do return offsets.size;
inline proc chpl_byteRange.isEmpty() do return offsets.isEmpty();
inline proc chpl_byteRange.contains(i: byteIndex) do return offsets.contains(i._position);
inline proc chpl_byteRange.low do return offsets.low: byteIndex;
inline proc chpl_byteRange.high do return offsets.high: byteIndex;
inline proc chpl_byteRange.lowBound do return offsets.lowBound: byteIndex;
inline proc chpl_byteRange.highBound do return offsets.highBound: byteIndex;
inline proc chpl_byteRange.first do return offsets.first: byteIndex;
inline proc chpl_byteRange.last do return offsets.last: byteIndex;
iter chpl_byteRange.these() do foreach offset in offsets do yield offset: byteIndex;
proc chpl_show(text: chpl_address, r: chpl_byteRange(?)) do chpl_show(text, r.offsets);

inline proc string.byteIndices do return inBytes(0..<_size);

proc chpl_text.chpl_checkOffset(offset: int) {
  if this.type != string then this.chpl_checkIndex(offset, this._size);
  else if boundsChecking && (offset < 0 || offset >= this._size) then
    halt("index ", offset, " out of bounds for string with ", this._size, " bytes");
}

// The positions of a region, which may start past the end.
private proc positionsIn(s: chpl_text, region) {
  const positions = if isRange(region) then region else region.offsets;
  const all = 0..<(if isRange(region) then s.size else s._size);
  if boundsChecking && !chpl_spans(all, positions) then
    halt("range ", positions, " out of bounds for ", s.type: string, " with length ", all.size);
  return all[positions];
}

// The offsets at which a region with no stride starts and ends.
proc chpl_text.chpl_offsets(region) {
  const wanted = positionsIn(this, region), first = min(wanted.lowBound, this._size);
  if !isRange(region) then return (first, first + wanted.size);
  const start = this.chpl_offsetOf(first);
  if first + wanted.size == this.size then return (start, this._size);
  return (start, this.chpl_skip(start, wanted.size));
}

// The offsets of the bytes in a region with any stride.
proc chpl_text.chpl_picked(region) {
  if isRange(region) && this.size != this._size then
    halt("a region of codepoints cannot be strided unless its string is ASCII");
  return positionsIn(this, region);
}

proc chpl_text.chpl_gather(offsets: range(?)) {
  var gathered: bytes;
  for offset in offsets do gathered += new bytes(this.chpl_from(offset), 1, false);
  return gathered;
}

proc string.this(i: codepointIndex) do return this[i._position];

proc string.this(i: byteIndex) {
  chpl_checkOffset(i._position);
  return try! this[i..<chpl_skip(i._position, 1)];
}

proc bytes.this(i: byteIndex) do return this[i._position];
proc bytes.this(region: chpl_byteRange(?)) do return this[region.offsets];

proc string.this(region: chpl_byteRange(?)) throws {
  const offsets = positionsIn(this, region);
  if offsets.isEmpty() then return "";
  if offsets.stride != 1 {
    for offset in offsets do checkWhole(this, offset, offset);
    return chpl_gather(offsets): string;
  }
  checkWhole(this, offsets.low, offsets.high);
  return chpl_between(offsets.low, offsets.high + 1);
}

// Throws unless the bytes from `low` to `high` are whole codepoints.
private proc checkWhole(s: string, low: int, high: int) throws {
  const startsWell = s.chpl_starts(low);
  if startsWell && (high + 1 == s._size || s.chpl_starts(high + 1)) then return;
  throw new CodepointSplitError(
    "Byte-based string slice is not aligned to codepoint boundaries. The byte at " +
    (if startsWell then "high boundary " + high: string else "low boundary " + low: string) +
    " is not the first byte of a UTF-8 codepoint");
}

inline proc byteIndex.chpl_cond_test_method() do return this: int != 0;
