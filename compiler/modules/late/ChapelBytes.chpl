// Runs of any bytes. Most of their methods and operators are shared with strings.

// The compiler lays out a literal as these fields, which mean what those of a string do.
record _bytes {
  var _data: chpl_cString;
  var _size: int;
  var _owned: bool;

  proc init=(other: chpl_text) {
    _data = if other._owned then chpl_duplicate(other._data, other._size) else other._data;
    _size = other._size;
    _owned = _data != other._data;
  }

  inline proc deinit() {
    if _owned then chpl_freeBytes(_data);
  }
}

inline proc bytes.size do return _size;

proc bytes.this(position: integral) do return this.byte(position: int);
proc param bytes.this(param position: int) param do return this.byte(position);

operator =(ref target: bytes, value: string) do target = value: bytes;

operator :(s: string, type t: bytes) do
  return new bytes(chpl_copyBytes(s._data, s._size), s._size, true);
operator :(b: bytes, type t: string) throws do return b.decode();

operator :(x, type t: bytes)
where isNumericType(x.type) || isBoolType(x.type) || isEnumType(x.type) do
  return x: string: bytes;
operator :(b: bytes, type t) throws where isNumericType(t) || isBoolType(t) || isEnumType(t) do
  return chpl_wrap(string, b._data, b._size, false): t;

proc chpl_parse(s: string, ref value: bytes) {
  value = s;
  return true;
}

proc ref bytes.appendByteValues(x: integral ...) {
  for value in x {
    var byte = value.safeCast(uint(8)): int(8);
    this += new bytes(__primitive("address", byte), 1, false);
  }
}

proc bytes.toHexadecimal(uppercase = false, type resultType = bytes) {
  var digits: string;
  for offset in 0..<_size do
    digits += (if uppercase then "%02Xu" else "%02xu").chpl_format(chpl_byte(offset));
  return digits: resultType;
}
