// The methods of `string` and `bytes`. A character is a string's codepoint, or else a byte.

public use ChapelEncoding, ChapelTextIndex;

private extern proc belfry_find_bytes(data: chpl_cString, size: int, pattern: chpl_cString,
                                      patternSize: int): int;
private extern proc belfry_codepoint_is(class_: int, codepoint: int(32)): int;
private extern proc belfry_codepoint_in_case(codepoint: int(32), upper: int): int(32);

// Elements

inline proc string.numCodepoints do return size;
proc param string.numCodepoints param do return this.size;
inline proc string.isASCII() do return _extra == 0;

proc chpl_text.byte(i: int) {
  this.chpl_checkOffset(i);
  return this.chpl_byte(i);
}

proc param chpl_text.byte(param i: int) param {
  if i < 0 || i >= this.numBytes then
    compilerError("index ", i: string, " out of bounds for ", this.type: string, " with ",
                  this.numBytes: string, " bytes");
  return __primitive("byte at", this, i): uint(8);
}

proc string.codepoint(i: int) {
  chpl_checkIndex(i, size);
  return chpl_code(chpl_offsetOf(i));
}

proc string.item(i) do return this[i];
proc param string.item(param i: int) param do return this[i];

proc bytes.item(i: int) {
  chpl_checkIndex(i, size);
  return this[i..i];
}

proc chpl_text.toByte() {
  if this._size != 1 then
    halt(this.type: string, ".toByte() only accepts single-byte ",
         if this.type == string then "strings" else "bytes");
  return this.chpl_byte(0);
}

proc param chpl_text.toByte() param {
  if this.numBytes != 1 then compilerError(this.type: string, ".toByte() needs exactly one byte");
  return this.byte(0);
}

proc string.toCodepoint() {
  if size != 1 then halt("string.toCodepoint() only accepts single-codepoint strings");
  return chpl_code(0);
}

// Where each character starts.
private iter starts(s: chpl_text) {
  for offset in 0..<s._size do
    if s.chpl_starts(offset) then yield offset;
}

iter chpl_text.items() {
  for start in starts(this) do yield this.chpl_between(start, this.chpl_skip(start, 1));
}

iter chpl_text.bytes() {
  for offset in 0..<this._size do yield this.chpl_byte(offset);
}

iter string.codepoints() {
  for start in starts(this) do yield chpl_code(start);
}

iter chpl_text.these() {
  if this.type == string then for item in this.items() do yield item;
  else for byte in this.bytes() do yield byte;
}

// Searching

// The first offset of `pattern` that lies wholly between two offsets, or -1.
private proc search(s: chpl_text, pattern: s.type, start: int, end: int) {
  if start > end then return -1;
  var found: int;
  if chpl_inEligibleLoop() != 0 then found = searchPlainly(s, pattern, start, end);
  else found = belfry_find_bytes(s.chpl_from(start), end - start, pattern._data, pattern._size);
  return if found < 0 then -1 else start + found;
}

private proc searchPlainly(s: chpl_text, pattern: s.type, start: int, end: int) {
  for offset in start..end - pattern._size {
    var matched = 0;
    while matched < pattern._size && s.chpl_byte(offset + matched) == pattern.chpl_byte(matched) do
      matched += 1;
    if matched == pattern._size then return offset - start;
  }
  return -1;
}

private proc holdsAt(s: chpl_text, part: s.type, offset: int) do
  return offset >= 0 && search(s, part, offset, min(offset + part._size, s._size)) >= 0;

private proc asIndex(s: chpl_text, offset: int) do
  return if s.type == string then new byteIndex(offset) else offset;

proc chpl_text.find(pattern: this.type, indices: ?t = ..) {
  const (start, end) = this.chpl_offsets(indices);
  return asIndex(this, if pattern.isEmpty() then -1 else search(this, pattern, start, end));
}

proc chpl_text.rfind(pattern: this.type, indices: ?t = ..) {
  const (start, end) = this.chpl_offsets(indices);
  // No match starts at `bound` or later. It looks ever further back, and then halves what is left.
  var bound = end - pattern._size + 1, found = -1, reach = 1;
  while bound > max(start, found + 1) {
    const from = if found < 0 then max(start, bound - reach) else (found + 1 + bound) / 2;
    const later = search(this, pattern, from, bound - 1 + pattern._size);
    if later < 0 then bound = from; else found = later;
    if found < 0 then reach *= 2;
  }
  return asIndex(this, found);
}

// Occurrences may overlap.
proc chpl_text.count(pattern: this.type, indices: ?t = ..) {
  var (offset, end) = this.chpl_offsets(indices), count = 0;
  if pattern.isEmpty() then return this.chpl_between(offset, end).size + 1;
  while true {
    offset = search(this, pattern, offset, end);
    if offset < 0 then return count;
    (count, offset) = (count + 1, offset + 1);
  }
}

// A strided region is searched as a copy of its bytes.

private proc isStrided(region) param do return (isRange(region) || isSubtype(region.type, chpl_byteRange)) &&
  region.strides != strideKind.one;

private proc inWhole(s: chpl_text, offsets: range(?), order: int) do
  return asIndex(s, if order < 0 then -1 else offsets.orderToIndex(order));

proc chpl_text.find(pattern: this.type, indices) where isStrided(indices) {
  const offsets = this.chpl_picked(indices);
  return inWhole(this, offsets, this.chpl_gather(offsets).find(pattern: bytes));
}

proc chpl_text.rfind(pattern: this.type, indices) where isStrided(indices) {
  const offsets = this.chpl_picked(indices);
  return inWhole(this, offsets, this.chpl_gather(offsets).rfind(pattern: bytes));
}

proc chpl_text.count(pattern: this.type, indices) where isStrided(indices) do
  return this.chpl_gather(this.chpl_picked(indices)).count(pattern: bytes);

proc chpl_text.contains(pattern: this.type) do return search(this, pattern, 0, this._size) >= 0;

proc chpl_text.startsWith(patterns: this.type ...) {
  for pattern in patterns do
    if holdsAt(this, pattern, 0) then return true;
  return false;
}

proc chpl_text.endsWith(patterns: this.type ...) {
  for pattern in patterns do
    if holdsAt(this, pattern, this._size - pattern._size) then return true;
  return false;
}

// Taking apart and putting together

proc chpl_text.replace(pattern: this.type, replacement: this.type, count = -1) {
  var result: this.type, done = 0, left = count;
  while left != 0 && !pattern.isEmpty() {
    const found = search(this, pattern, done, this._size);
    if found < 0 then break;
    result += this.chpl_between(done, found) + replacement;
    (done, left) = (found + pattern._size, left - 1);
  }
  result += this.chpl_between(done, this._size);
  return result;
}

iter chpl_text.split(sep: this.type, maxsplit = -1, ignoreEmpty = false) {
  var start = 0, left = maxsplit;
  while start <= this._size {
    const found = if left == 0 || sep.isEmpty() then -1 else search(this, sep, start, this._size);
    const end = if found < 0 then this._size else found;
    if end > start || !ignoreEmpty {
      yield this.chpl_between(start, end);
      left -= 1;
    }
    start = end + max(sep._size, 1);
  }
}

// At runs of white space.
iter chpl_text.split(maxsplit = -1) {
  var start = skipWhile(this, 0, true), left = maxsplit;
  while start < this._size {
    const end = if left == 0 then this._size else skipWhile(this, start, false);
    yield this.chpl_between(start, end);
    (start, left) = (skipWhile(this, end, true), left - 1);
  }
}

private proc skipWhile(s: chpl_text, in offset: int, isSpace: bool) {
  while offset < s._size && has(s, offset, property.space) == isSpace do
    offset = s.chpl_skip(offset, 1);
  return offset;
}

proc chpl_text.partition(sep: this.type) {
  const found = search(this, sep, 0, this._size);
  const (start, end) = if found < 0 then (this._size, this._size) else (found, found + sep._size);
  return (this.chpl_between(0, start), this.chpl_between(start, end),
          this.chpl_between(end, this._size));
}

proc chpl_text.join(const ref x: this.type ...) do return this.join(x);

proc chpl_text.join(x) where !isSubtype(x.type, chpl_text) {
  var joined: this.type, isFirst = true;
  for part in x {
    if !isFirst then joined += this;
    joined += part;
    isFirst = false;
  }
  return joined;
}

proc chpl_text.strip(chars: this.type = " \t\r\n": this.type, leading = true, trailing = true) {
  proc isListed(start: int, end: int) do return chars.contains(this.chpl_between(start, end));
  var start = 0, end = this._size;
  while leading && start < end && isListed(start, this.chpl_skip(start, 1)) do
    start = this.chpl_skip(start, 1);
  while trailing && start < end {
    var last = end - 1;
    while !this.chpl_starts(last) do last -= 1;
    if !isListed(last, end) then break;
    end = last;
  }
  return this.chpl_between(start, end);
}

// Removes up to `columns` spaces from each line, or with 0, the indentation that all lines share.
proc chpl_text.dedent(columns = 0, ignoreFirst = true) {
  const newline = "\n": this.type, skipped = ignoreFirst: int;
  var margin = " ": this.type * columns, hasMargin = false, result: this.type;
  for (line, number) in zip(this.split(newline), 0..) {
    const indent = line._size - line.strip(" \t": this.type, trailing = false)._size;
    if columns > 0 || number < skipped || indent == line._size then continue;
    margin = line.chpl_between(0, if hasMargin then commonSize(line, margin) else indent);
    hasMargin = true;
  }
  for (line, number) in zip(this.split(newline), 0..) {
    if number > 0 then result += newline;
    result += line.chpl_between(if number < skipped then 0 else commonSize(line, margin),
                                line._size);
  }
  return result;
}

// How many bytes two texts have in common at their start.
private proc commonSize(a: chpl_text, b: a.type) {
  var size = 0;
  while size < min(a._size, b._size) && a.chpl_byte(size) == b.chpl_byte(size) do size += 1;
  return size;
}

// Classes of characters. Those of a `bytes` are ASCII's.

// In the runtime's order.
private enum property { upper = 0, lower, letter, space, printable }

private proc has(s: chpl_text, offset: int, wanted: property) {
  const code = s.chpl_byte(offset);
  if code >= 0x80 then return s.type == string && unicodeHas(s.chpl_code(offset), wanted);
  const isUpper = 0x41 <= code && code <= 0x5A, isLower = 0x61 <= code && code <= 0x7A;
  select wanted {
    when property.upper do return isUpper;
    when property.lower do return isLower;
    when property.letter do return isUpper || isLower;
    when property.space do return code == 0x20 || 0x09 <= code && code <= 0x0D;
    otherwise do return 0x20 <= code && code < 0x7F;
  }
}

pragma "rare"
private proc unicodeHas(code: int(32), wanted: property) do
  return belfry_codepoint_is(wanted: int, code) != 0;

// How many characters have the property.
private proc countOf(s: chpl_text, wanted: property) {
  var count = 0;
  for offset in 0..<s._size do count += s.chpl_starts(offset) && has(s, offset, wanted);
  return count;
}

private proc digitCount(s: chpl_text) {
  var count = 0;
  for offset in 0..<s._size do count += s.chpl_byte(offset) >= 0x30 && s.chpl_byte(offset) <= 0x39;
  return count;
}

private proc isAll(s: chpl_text, count: int) do return count > 0 && count == s.size;

proc chpl_text.isSpace() do return isAll(this, countOf(this, property.space));
proc chpl_text.isAlpha() do return isAll(this, countOf(this, property.letter));
proc chpl_text.isDigit() do return isAll(this, digitCount(this));
proc chpl_text.isAlnum() do return isAll(this, countOf(this, property.letter) + digitCount(this));
proc chpl_text.isPrintable() do return isAll(this, countOf(this, property.printable));
proc chpl_text.isUpper() do
  return countOf(this, property.upper) > 0 && countOf(this, property.lower) == 0;
proc chpl_text.isLower() do
  return countOf(this, property.lower) > 0 && countOf(this, property.upper) == 0;
proc chpl_text.isTitle() do return !this.isEmpty() && this == this.toTitle();

proc chpl_text.toLower() do return recased(this, false, false);
proc chpl_text.toUpper() do return recased(this, true, true);
proc chpl_text.toTitle() do return recased(this, true, false);

proc string.capitalize() do
  return chpl_between(0, chpl_skip(0, 1)).toUpper() + chpl_between(chpl_skip(0, 1), _size).toLower();

// With the first letter of each word, and the others, in upper case or else in lower. A letter stays
// as it is if its other case takes another number of bytes.
private proc recased(s: chpl_text, firstIsUpper: bool, restIsUpper: bool) {
  var result: s.type, isInWord = false, offset = 0;
  while offset < s._size {
    const isLetter = has(s, offset, property.letter), next = s.chpl_skip(offset, 1);
    const isUpper = if isInWord then restIsUpper else firstIsUpper;
    const changed = if !isLetter then ""
                    else codepointToString(belfry_codepoint_in_case(s.chpl_code(offset), isUpper));
    result += if changed._size == next - offset then changed: s.type else s.chpl_between(offset, next);
    (isInWord, offset) = (isLetter, next);
  }
  return result;
}
