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

inline operator #(r: chpl_byteRange(?), count) do
  return new chpl_byteRange(r.offsets # number(count));
inline proc chpl_byteRange.size do return offsets.size;
proc chpl_show(text: chpl_address, r: chpl_byteRange(?)) do chpl_show(text, r.offsets);

inline proc string.byteIndices do return new chpl_byteRange(0..<_size);

// The offsets at which a region starts and ends. One that starts past the end is no mistake.
proc chpl_text.chpl_offsets(region) {
  param inBytes = !isRange(region);
  const positions = if inBytes then region.offsets else region;
  const all = 0..<(if inBytes then this._size else this.size), wanted = all[positions];
  if boundsChecking && !chpl_spans(all, positions) then
    halt("range ", positions, " out of bounds for ", this.type: string, " with length ", all.size);
  if wanted.stride != 1 then halt("a region of a ", this.type: string, " cannot be strided");
  const first = min(wanted.lowBound, all.size);
  if inBytes then return (first, first + wanted.size);
  const start = this.chpl_skip(0, first);
  return (start, this.chpl_skip(start, wanted.size));
}

proc string.this(i: codepointIndex) do return this[i._position];

proc string.this(i: byteIndex) {
  chpl_checkIndex(i._position, _size);
  return this[i..<chpl_skip(i._position, 1)];
}

proc string.this(region: chpl_byteRange(?)) {
  const (start, end) = chpl_offsets(region);
  if start < end && (!chpl_starts(start) || end < _size && !chpl_starts(end)) then
    halt("Byte-based string slice is not aligned to codepoint boundaries.");
  return chpl_between(start, end);
}
