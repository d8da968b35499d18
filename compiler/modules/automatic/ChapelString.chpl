// Strings of UTF-8.

private extern proc belfry_allocate(site: chpl_cString, size: int): chpl_cString;
private extern proc belfry_deallocate(memory: chpl_cString);
private extern proc belfry_parse_int(data: chpl_cString, size: int, ref value: int): int;
private extern proc belfry_parse_uint(data: chpl_cString, size: int, ref value: uint): int;
private extern proc belfry_parse_real(data: chpl_cString, size: int, ref value: real): int;

// The compiler lays out a literal as these fields. All zero is the empty string too.
record _string {
  // Followed by a NUL, unless `_size` is 0.
  var _data: chpl_cString;
  var _size: int;
  var _owned: bool;

  // The bytes of a literal last for ever, so its copies share them.
  proc init=(other: string) {
    _data = if other._owned then joined(other._data, other._size, other._data, 0) else other._data;
    _size = other._size;
    _owned = other._owned;
  }

  inline proc deinit() {
    if _owned then belfry_deallocate(_data);
  }
}

operator =(ref target: string, in value: string) {
  target._data <=> value._data;
  target._size <=> value._size;
  target._owned <=> value._owned;
}

private inline proc at(data: chpl_cString, offset: int) ref do
  return __primitive("dereference", data, offset);

// New memory that holds two runs of bytes and a NUL.
private proc joined(first: chpl_cString, firstSize: int, second: chpl_cString, secondSize: int) {
  const data = belfry_allocate("string", firstSize + secondSize + 1);
  for i in 0..<firstSize do at(data, i) = at(first, i);
  for i in 0..<secondSize do at(data, firstSize + i) = at(second, i);
  at(data, firstSize + secondSize) = 0;
  return data;
}

proc chpl_copyString(data: chpl_cString, size: int) do
  return new string(joined(data, size, data, 0), size, true);

// For a C string that lasts as long as the program.
proc chpl_borrowString(data: chpl_cString) {
  var size = 0;
  while at(data, size) != 0 do size += 1;
  return new string(data, size, false);
}

inline proc string.numBytes do return _size;
inline proc string.indices do return 0..<size;
inline proc string.isEmpty() do return _size == 0;
inline proc string.localize() do return this;
// The name of Chapel 1.28
proc c_string type {
  use CTypes;
  return c_ptrConst(c_char);
}

inline proc string.c_str() do return (if _size == 0 then "": chpl_cString else _data): c_string;

// Bytes that may be changed, as those of a literal may not.
proc ref string.chpl_ownBytes() {
  if !_owned then this = chpl_copyString(_data, _size);
  return _data;
}

proc param string.size param do return __primitive("string size", this);

proc string.size {
  var count = 0;
  for offset in 0..<_size do count += startsCodepoint(this, offset);
  return count;
}

private inline proc startsCodepoint(s: string, offset: int) do
  return at(s._data, offset): uint(8) & 0xC0 != 0x80;

// Where the codepoint at `position` starts; the end, if there are not so many.
private proc offsetOf(s: string, in position: int) {
  for offset in 0..<s._size {
    position -= startsCodepoint(s, offset);
    if position < 0 then return offset;
  }
  return s._size;
}

proc string.this(position: integral) {
  if boundsChecking && (position < 0 || position >= size) then
    halt("index ", position, " out of bounds for string with length ", size);
  return this[position: int..position: int];
}

proc string.this(positions: range(?)) {
  if boundsChecking && !chpl_spans(0..<size, positions) then
    halt("range ", positions, " out of bounds for string with length ", size);
  var slice: string;
  for position in (0..<size)[positions] {
    const start = offsetOf(this, position), end = offsetOf(this, position + 1);
    const codepoint = belfry_allocate("string", end - start + 1);
    for i in 0..<end - start do at(codepoint, i) = at(_data, start + i);
    slice += new string(codepoint, end - start, true);
  }
  return slice;
}

private proc holdsAt(s: string, part: string, offset: int) {
  if offset < 0 || offset + part._size > s._size then return false;
  for i in 0..<part._size do
    if at(s._data, offset + i) != at(part._data, i) then return false;
  return true;
}

proc string.startsWith(prefix: string) do return holdsAt(this, prefix, 0);
proc string.endsWith(suffix: string) do return holdsAt(this, suffix, _size - suffix._size);

operator +(a: string, b: string) do
  return new string(joined(a._data, a._size, b._data, b._size), a._size + b._size, true);

operator *(s: string, times: integral) {
  var repeated: string;
  for 1..times do repeated += s;
  return repeated;
}

operator *(times: integral, s: string) do return s * times;

// Negative, zero or positive, as `a` sorts before, with or after `b`.
private proc compare(a: string, b: string) {
  for i in 0..<min(a._size, b._size) {
    const difference = at(a._data, i): uint(8): int - at(b._data, i): uint(8): int;
    if difference != 0 then return difference;
  }
  return a._size - b._size;
}

operator ==(a: string, b: string) do return compare(a, b) == 0;
operator !=(a: string, b: string) do return compare(a, b) != 0;
operator <(a: string, b: string) do return compare(a, b) < 0;
operator <=(a: string, b: string) do return compare(a, b) <= 0;
operator >(a: string, b: string) do return compare(a, b) > 0;
operator >=(a: string, b: string) do return compare(a, b) >= 0;

operator :(x, type t: string)
where isPrimitiveType(x.type) || isEnumType(x.type) || isRangeType(x.type) || isTupleType(x.type) do
  return chpl_takeText(chpl_textOf(x));

operator :(s: string, type t) where isNumericType(t) || isBoolType(t) || isEnumType(t) {
  var value: t;
  if !chpl_parse(s, value) then
    chpl_fail("uncaught IllegalArgumentError: bad cast from string '", s, "' to ", t: string);
  return value;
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
