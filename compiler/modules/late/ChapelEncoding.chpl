// Between strings, bytes, codepoints and C's buffers.

private extern proc belfry_valid_prefix(data: chpl_cString, size: int, ref invalid: int): int;

enum decodePolicy { strict, replace, drop, escape }
enum encodePolicy { unescape, pass }

class DecodeError: Error {
  override proc message() do return "Invalid UTF-8 character encountered.";
}

// An invalid byte is escaped as this codepoint plus its value.
private param firstEscape = 0xDC00;

// The codepoint or the byte that starts at `offset`.
proc chpl_text.chpl_code(offset: int): int(32) {
  const first = this.chpl_byte(offset): int(32);
  if this.type != string || first < 0x80 then return first;
  const size = this.chpl_skip(offset, 1) - offset;
  var code = first & (0x7F: int(32) >> size);
  for i in 1..<size do code = code << 6 | this.chpl_byte(offset + i) & 0x3F;
  return code;
}

proc codepointToString(i: int(32)) {
  if i < 0 || i > 0x10FFFF then halt("invalid codepoint ", i);
  const size = 1 + (i >= 0x80) + (i >= 0x800) + (i >= 0x10000);
  var encoded: 4 * int(8), rest = i;
  for k in 1..<size by -1 do (encoded(k), rest) = ((0x80 | rest & 0x3F): int(8), rest >> 6);
  encoded(0) = (if size == 1 then rest: int else 0xFF00 >> size | rest): int(8);
  return chpl_copyString(__primitive("address", encoded(0)), size);
}

proc ref string.appendCodepointValues(codepoints: integral ...) {
  for codepoint in codepoints do this += codepointToString(codepoint.safeCast(int(32)));
}

proc bytes.decode(policy = decodePolicy.strict): string throws {
  var decoded: string, done = 0;
  while done < _size {
    var invalid: int;
    const end = done + belfry_valid_prefix(chpl_from(done), _size - done, invalid);
    decoded += chpl_wrap(string, chpl_from(done), end - done, false);
    if invalid > 0 then select policy {
      when decodePolicy.strict do throw new DecodeError();
      when decodePolicy.replace do decoded.appendCodepointValues(0xFFFD);
      when decodePolicy.escape do
        for offset in end..#invalid do
          decoded.appendCodepointValues(firstEscape + chpl_byte(offset): int);
    }
    done = end + invalid;
  }
  return decoded;
}

proc string.encode(policy = encodePolicy.pass): bytes {
  if policy == encodePolicy.pass || _extra == 0 then return this: bytes;
  var encoded: bytes, offset = 0;
  while offset < _size {
    const next = chpl_skip(offset, 1), escaped = chpl_code(offset) - firstEscape;
    if escaped >= 0x80 && escaped <= 0xFF then encoded.appendByteValues(escaped);
    else encoded += chpl_between(offset, next): bytes;
    offset = next;
  }
  return encoded;
}

// C's buffers. A length of -1 means up to the NUL.

private extern proc belfry_note_foreign_bytes(data: chpl_cString);

private proc borrowedBytes(x, length: int) {
  if isSubtype(x.type, chpl_text) {
    return new bytes(x._data, if length < 0 then x._size else length, false);
  } else {
    const data = __primitive("convert", x._raw, chpl_cString);
    const size = if length >= 0 then length else if x then chpl_sizeOfCString(data) else 0;
    return new bytes(data, size, false);
  }
}

private proc valid(in raw: bytes) throws {
  var invalid: int;
  if belfry_valid_prefix(raw._data, raw._size, invalid) < raw._size then throw new DecodeError();
  return raw;
}

private proc viewed(type t, raw: bytes, isOwned: bool) {
  belfry_note_foreign_bytes(raw._data);
  return chpl_wrap(t, raw._data, raw._size, isOwned);
}

proc type string.createBorrowingBuffer(x: string) do
  return viewed(string, borrowedBytes(x, -1), false);
proc type string.createBorrowingBuffer(x, length = -1, size = -1) throws do
  return viewed(string, valid(borrowedBytes(x, length)), false);
proc type bytes.createBorrowingBuffer(x, length = -1, size = -1) do
  return viewed(bytes, borrowedBytes(x, length), false);

// The buffer is from C's heap, and the result frees it.
proc type string.createAdoptingBuffer(x, length = -1, size = -1) throws do
  return viewed(string, valid(borrowedBytes(x, length)), true);
proc type bytes.createAdoptingBuffer(x, length = -1, size = -1) do
  return viewed(bytes, borrowedBytes(x, length), true);

proc type string.createCopyingBuffer(x, length = -1, size = -1,
                                     policy = decodePolicy.strict) throws do
  return borrowedBytes(x, length).decode(policy);

proc type bytes.createCopyingBuffer(x, length = -1, size = -1) {
  const raw = borrowedBytes(x, length);
  return raw.chpl_between(0, raw._size);
}
