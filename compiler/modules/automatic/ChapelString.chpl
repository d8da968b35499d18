// Strings of UTF-8, and what `bytes` shares with them: `chpl_text` stands for both types.
// The methods that few programs need are in ChapelText.

private extern proc belfry_allocate(site: chpl_cString, size: int): chpl_cString;
private extern proc belfry_reallocate(site: chpl_cString, memory: chpl_cString,
                                      size: int): chpl_cString;
private extern proc belfry_duplicate(site: chpl_cString, data: chpl_cString,
                                     size: int): chpl_cString;
private extern proc belfry_deallocate(memory: chpl_cString);
private extern proc belfry_copy_bytes(target: chpl_cString, source: chpl_cString, size: int);
private extern proc belfry_parse_int(data: chpl_cString, size: int, ref value: int): int;
private extern proc belfry_parse_uint(data: chpl_cString, size: int, ref value: uint): int;
private extern proc belfry_parse_real(data: chpl_cString, size: int, ref value: real): int;

// The compiler lays out a literal as these fields. All zero is the empty string too.
record _string {
  // Followed by a NUL, unless `_size` is 0.
  var _data: chpl_cString;
  var _size: int;
  var _owned: bool;
  // How many of the bytes start no codepoint. With none, indexing takes no search.
  var _extra: int;

  // The bytes of a literal last for ever, so its copies share them.
  proc init=(other: string) {
    _data = if other._owned then chpl_duplicate(other._data, other._size) else other._data;
    _size = other._size;
    _owned = _data != other._data;
    _extra = other._extra;
  }

  inline proc deinit() {
    if _owned then chpl_freeBytes(_data);
  }
}

operator =(ref target: chpl_text, in value: target.type) {
  for param i in 0..<__primitive("part count", target.type) do
    __primitive("part", target, i) <=> __primitive("part", value, i);
}

private inline proc at(data: chpl_cString, offset: int) ref do
  return __primitive("dereference", data, offset);

inline proc chpl_text.chpl_byte(offset: int) do return at(this._data, offset): uint(8);
inline proc chpl_text.chpl_from(offset: int) do
  return __primitive("address", at(this._data, offset));

// Whether the byte at `offset` is the first of a character.
inline proc chpl_text.chpl_starts(offset: int) do
  return this.type != string || this.chpl_byte(offset) & 0xC0 != 0x80;

// New memory that holds these bytes and a NUL, with room for `more`.
proc chpl_copyBytes(data: chpl_cString, size: int, more = 0) {
  const copy = belfry_allocate(chpl_site, size + more + 1);
  belfry_copy_bytes(copy, data, size);
  at(copy, size) = 0;
  return copy;
}

// A copy with a NUL after it. A kernel has no heap, and gets the very same bytes.
inline proc chpl_duplicate(data: chpl_cString, size: int) do
  return belfry_duplicate(chpl_site, data, size);

inline proc chpl_resizeBytes(data: chpl_cString, size: int) do
  return belfry_reallocate(chpl_site, data, size);
inline proc chpl_moveBytes(target: chpl_cString, source: chpl_cString, size: int) do
  belfry_copy_bytes(target, source, size);
inline proc chpl_freeBytes(data: chpl_cString) do belfry_deallocate(data);

// A `t` of these very bytes.
proc chpl_wrap(type t, data: chpl_cString, size: int, isOwned: bool) {
  var made = new t(data, size, isOwned);
  if t == string then
    for offset in 0..<size do made._extra += !made.chpl_starts(offset);
  return made;
}

proc chpl_copyString(data: chpl_cString, size: int) do
  return chpl_wrap(string, chpl_copyBytes(data, size), size, true);

proc chpl_sizeOfCString(data: chpl_cString) {
  var size = 0;
  while at(data, size) != 0 do size += 1;
  return size;
}

proc chpl_fromCString(data: chpl_cString) do return chpl_copyString(data, chpl_sizeOfCString(data));

// A copy of the bytes from `start` up to `end`.
proc chpl_text.chpl_between(start: int, end: int) {
  const size = max(end - start, 0), data = this.chpl_from(start), copy = chpl_duplicate(data, size);
  return chpl_wrap(this.type, copy, size, copy != data);
}

// Bytes that may be changed, as those of a literal may not.
proc ref chpl_text.chpl_ownBytes() {
  if !this._owned then (this._data, this._owned) = (chpl_copyBytes(this._data, this._size), true);
  return this._data;
}

// Queries

inline proc string.size do return _size - _extra;
inline proc chpl_text.numBytes do return this._size;
inline proc chpl_text.indices do return 0..<this.size;
inline proc chpl_text.isEmpty() do return this._size == 0;
inline proc chpl_text.localize() do return this;

proc param chpl_text.size param do return __primitive("string size", this);
proc param chpl_text.numBytes param do return __primitive("byte count", this);

// The name of Chapel 1.28
proc c_string type {
  use CTypes;
  return c_ptrConst(c_char);
}

private extern proc belfry_near_string(start: chpl_cString, size: int): chpl_cString;

inline proc chpl_text.c_str() {
  var start = if this._size == 0 then "": chpl_cString else this._data;
  if __primitive("node of", start) != __primitive("node") then
    if chpl_inEligibleLoop() != 0 { } else start = belfry_near_string(start, this._size);
  return start: c_string;
}

// Indexing

// Where the character starts that is `count` after the one at `offset`, or else the end.
// A negative count goes back.
proc chpl_text.chpl_skip(in offset: int, in count: int) {
  if this.size == this._size then return min(offset + count, this._size);
  if count >= this.size then return this._size;
  const step = if count < 0 then -1 else 1, end = if count < 0 then 0 else this._size;
  while count != 0 && offset != end {
    offset += step;
    if offset == end || this.chpl_starts(offset) then count -= step;
  }
  return offset;
}

// It counts from the nearer end.
inline proc chpl_text.chpl_offsetOf(position: int) {
  const isLate = position > this.size / 2;
  return this.chpl_skip(if isLate then this._size else 0, position - isLate * this.size);
}

inline proc chpl_text.chpl_checkIndex(position: int, size: int) {
  if boundsChecking && (position < 0 || position >= size) then
    halt("index ", position, " out of bounds for ", this.type: string, " with length ", size);
}

proc string.this(position: integral) {
  chpl_checkIndex(position: int, size);
  const start = chpl_offsetOf(position: int);
  return chpl_between(start, chpl_skip(start, 1));
}

proc param string.this(param position: int) param {
  if position < 0 || position >= this.size then
    compilerError("index ", position: string, " out of bounds for string with length ",
                  this.size: string);
  return __primitive("string item", this, position);
}

proc chpl_text.this(positions: range(?)): this.type {
  const all = 0..<this.size, wanted = all[positions];
  if boundsChecking && !chpl_spans(all, positions) then
    halt("range ", positions, " out of bounds for ", this.type: string, " with length ", all.size);
  var start = if wanted.isEmpty() then 0 else this.chpl_offsetOf(wanted.first);
  if wanted.strides != strideKind.one then
    if wanted.stride != 1 {
      var slice: this.type;
      for wanted {
        slice += this.chpl_between(start, this.chpl_skip(start, 1));
        start = this.chpl_skip(start, wanted.stride);
      }
      return slice;
    }
  return this.chpl_between(start, this.chpl_skip(start, wanted.size));
}

// Operators

operator +=(ref target: chpl_text, value: target.type) {
  const size = target._size, more = value._size;
  target._data = if target._owned then belfry_reallocate(chpl_site, target._data, size + more + 1)
                 else chpl_copyBytes(target._data, size, more);
  belfry_copy_bytes(target.chpl_from(size), value._data, more);
  at(target._data, size + more) = 0;
  if target.type == string then target._extra += value._extra;
  (target._size, target._owned) = (size + more, true);
}

operator +(a: chpl_text, b: a.type) {
  var sum = a;
  sum += b;
  return sum;
}

operator *(s: chpl_text, times: integral) {
  var repeated: s.type;
  for 1..times do repeated += s;
  return repeated;
}

operator *(times: integral, s: chpl_text) do return s * times;

// Negative, zero or positive, as `a` sorts before, with or after `b`.
private proc compare(a: chpl_text, b: chpl_text) {
  for i in 0..<min(a._size, b._size) {
    const difference = a.chpl_byte(i): int - b.chpl_byte(i): int;
    if difference != 0 then return difference;
  }
  return a._size - b._size;
}

operator ==(a: chpl_text, b: chpl_text) do return a._size == b._size && compare(a, b) == 0;
operator !=(a: chpl_text, b: chpl_text) do return !(a == b);
operator <(a: chpl_text, b: chpl_text) do return compare(a, b) < 0;
operator <=(a: chpl_text, b: chpl_text) do return compare(a, b) <= 0;
operator >(a: chpl_text, b: chpl_text) do return compare(a, b) > 0;
operator >=(a: chpl_text, b: chpl_text) do return compare(a, b) >= 0;

// Casts

operator :(x, type t: string)
where isPrimitiveType(x.type) || isEnumType(x.type) || isRangeType(x.type) || isTupleType(x.type) {
  if isRealType(x.type) {
    // Unlike `write`, a cast keeps six whole digits.
    if abs(x) >= 1e5 && abs(x) < 999999.5 then return chpl_takeText(chpl_textOf(rint(x): int, ".0"));
  } else if isImagType(x.type) {
    return x: real: string + "i";
  } else if isComplexType(x.type) {
    if isNan(x.re) || isNan(x.im) then return "nan";
    return x.re: string + (if signbit(x.im) then " - " else " + ") + abs(x.im): string + "i";
  }
  return chpl_takeText(chpl_textOf(x));
}

operator :(s: string, type t) throws where isNumericType(t) || isBoolType(t) || isEnumType(t) {
  var value: t;
  if chpl_parse(s, value) then return value;
  const from = if s.isEmpty() then "empty string" else "string '" + s + "'";
  param to = if isEnumType(t) then "enum '" + t: string + "'" else t: string;
  throw new IllegalArgumentError("bad cast from " + from + " to " + to);
}

// Each `chpl_parse` sets `value` to what `s` spells, and says whether it spells one.

proc chpl_parse(s: string, ref value: string) {
  value = s;
  return true;
}

proc chpl_parse(s: string, ref value: bool) {
  value = s == "true";
  return value || s == "false";
}

proc chpl_parse(s: string, ref value: integral) {
  var wide: if isIntType(value.type) then int else uint;
  const parsed = if isIntType(value.type) then belfry_parse_int(s._data, s._size, wide)
                 else belfry_parse_uint(s._data, s._size, wide);
  value = wide: value.type;
  return parsed != 0 && value == wide;
}

proc chpl_parse(s: string, ref value: real(?)) {
  var wide: real;
  const parsed = belfry_parse_real(s._data, s._size, wide);
  value = wide: value.type;
  return parsed != 0;
}
