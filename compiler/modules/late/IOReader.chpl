// Readers.

use CTypes, IOChannel, IOFile, IOScan, IOSerializers, OS;

record fileReader {
  param locking: bool;
  type deserializerType = defaultDeserializer;
  var _source: shared chpl_input?;
  var _deserializer: deserializerType;
}

proc chpl_standardInput() {
  const source = new shared chpl_descriptor(0, "stdin", isOwned = false);
  return new fileReader(true, _source = new shared chpl_input(source, 0, max(int)));
}

// A reader's buffer, locked if the reader is a locking one, for as long as this lives.
private record held {
  param locking: bool;
  const input: borrowed chpl_input;

  forwarding input;

  proc deinit() do if locking then input.guard.unlock();
}

proc fileReader.chpl_hold() throws {
  if _source == nil then throw createSystemError(POSIX.EBADF, "the fileReader is not open");
  lock();
  return new held(locking, _source!);
}

// Values

// False if the input ends before the first.
proc fileReader.read(ref args...): bool throws {
  const source = chpl_hold();
  var deserializer = _deserializer, count = 0;
  try {
    for arg in args {
      deserializer.deserializeValue(this, arg);
      count += 1;
    }
  } catch end: EofError {
    if count > 0 then throw new UnexpectedEofError("in fileReader.read" + source.whereFrom());
    return false;
  }
  return true;
}

proc fileReader.read(type t) throws {
  const source = chpl_hold();
  var deserializer = _deserializer;
  return deserializer.deserializeType(this, t);
}

proc fileReader.read(type t, type rest...) throws {
  const source = chpl_hold(), first = read(t);
  return if rest.size == 1 then (first, read((...rest))) else (first, (...read((...rest))));
}

// Each of these then passes over the rest of the line.

proc fileReader.readln(): bool throws {
  var rest: bytes;
  return readLine(rest);
}

proc fileReader.readln(ref args...): bool throws {
  const source = chpl_hold(), found = read((...args));
  if found then readln();
  return found;
}

proc fileReader.readln(type t...) throws {
  const source = chpl_hold(), value = read((...t));
  readln();
  return value;
}

proc fileReader.readf(format: string): bool throws do
  return chpl_readFormatted(chpl_hold().input, format);

// False if the input ends. Input that does not match is an error, and is left unread.
proc fileReader.readf(format: string, ref args...): bool throws {
  const source = chpl_hold();
  return chpl_readFormatted(source.input, format, this.withDeserializer(defaultDeserializer),
                            (...args));
}

// Runs of text

// What `read` gave to `text`, or an error at the end of the input.
private proc orEnd(found: bool, in text) throws {
  if !found then throw new EofError();
  return text;
}

// Takes up to `separator`, and `passed` of its bytes, of which the result has `kept`.
private proc takeUntil(input, ref text, separator: chpl_text, maxSize: int, passed: int,
                       kept: int) throws {
  if separator.isEmpty() then throw new IllegalArgumentError("separator", "it must not be empty");
  if input.isAtEnd() {
    text = "": text.type;
    return false;
  }
  const size = input.distanceTo(separator), isFound = input.peek(size) >= 0;
  const found = input.textOf(text.type, size + if isFound then kept else 0);
  if maxSize >= 0 && found.size > maxSize then
    throw new BadFormatError("no separator within " + maxSize: string + " characters");
  text = found;
  input.skip(size + if isFound then passed else 0);
  return true;
}

proc fileReader.readThrough(separator: chpl_text, ref s: separator.type, maxSize = -1,
                            stripSeparator = false): bool throws do
  return takeUntil(chpl_hold().input, s, separator, maxSize, separator.numBytes,
                   if stripSeparator then 0 else separator.numBytes);

proc fileReader.readThrough(separator: chpl_text, maxSize = -1, stripSeparator = false) throws {
  var text: separator.type;
  return orEnd(readThrough(separator, text, maxSize, stripSeparator), text);
}

proc fileReader.readTo(separator: chpl_text, ref s: separator.type, maxSize = -1): bool throws do
  return takeUntil(chpl_hold().input, s, separator, maxSize, 0, 0);

proc fileReader.readTo(separator: chpl_text, maxSize = -1) throws {
  var text: separator.type;
  return orEnd(readTo(separator, text, maxSize), text);
}

proc fileReader.readLine(ref line: chpl_text, maxSize = -1, stripNewline = false): bool throws do
  return readThrough("\n": line.type, line, maxSize, stripNewline);

proc fileReader.readLine(type t = string, maxSize = -1, stripNewline = false) throws do
  return readThrough("\n": t, maxSize, stripNewline);

// Returns how many elements it set.
proc fileReader.readLine(ref a: [] ?t, maxSize = a.size, stripNewline = false): int throws {
  var line: bytes;
  readLine(line, maxSize, stripNewline);
  for i in line.indices do a[a.domain.orderToIndex(i)] = line[i]: t;
  return line.size;
}

iter fileReader.lines(stripNewline = false, targetLocales: ?t = none) {
  var line: string;
  while (try! readLine(line, stripNewline = stripNewline)) do yield line;
}

proc fileReader.readAll(ref text: chpl_text): int throws {
  chpl_readText(text, max(int));
  return text.size;
}

proc fileReader.readAll(type t = bytes) throws {
  var text: t;
  readAll(text);
  return text;
}

// At most `maxSize` characters. False if there are none.
proc fileReader.chpl_readText(ref text: chpl_text, maxSize: int): bool throws {
  const source = chpl_hold();
  const size = if source.isAtEnd() then 0 else source.sizeOfNext(text.type, maxSize);
  text = source.textOf(text.type, size);
  source.skip(size);
  return size > 0;
}

proc fileReader.readString(ref s: string, maxSize: int) throws do return chpl_readText(s, maxSize);
proc fileReader.readBytes(ref b: bytes, maxSize: int) throws do return chpl_readText(b, maxSize);

proc fileReader.readString(maxSize: int) throws {
  var s: string;
  return orEnd(readString(s, maxSize) || maxSize == 0, s);
}

proc fileReader.readBytes(maxSize: int) throws {
  var b: bytes;
  return orEnd(readBytes(b, maxSize) || maxSize == 0, b);
}

proc fileReader.readCodepoint() throws do return readString(1).toCodepoint(): int;
proc fileReader.readByte() throws do return readBytes(1).toByte();
proc fileReader.readByte(ref byte: uint(8)): bool throws do return readBinary(byte);

proc fileReader.readCodepoint(ref codepoint: int): bool throws {
  var s: string;
  if readString(s, 1) then codepoint = s.toCodepoint();
  return !s.isEmpty();
}

// Literals

proc fileReader.matchLiteral(literal: chpl_text, ignoreWhitespace = true): bool throws do
  return chpl_hold().match(literal, ignoreWhitespace);

proc fileReader.readLiteral(literal: chpl_text, ignoreWhitespace = true) throws do
  chpl_hold().expect(literal, ignoreWhitespace);

proc fileReader.matchNewline(): bool throws do return chpl_hold().matchNewline();

proc fileReader.readNewline() throws {
  const source = chpl_hold();
  if !source.matchNewline() then source.fail("a newline");
}

// Binary data

// Returns how many bytes it read.
proc fileReader.readBinary(ptr: c_ptr(?), maxBytes: int): int throws {
  const source = chpl_hold();
  const size = if source.isAtEnd() then 0 else source.available(maxBytes);
  chpl_moveBytes((ptr: c_ptr(c_char))._raw, source.view(size)._data, size);
  source.skip(size);
  return size;
}

proc fileReader.readBinary(ref arg: numeric, endian = endianness.native): bool throws {
  const source = chpl_hold();
  if source.isAtEnd() then return false;
  if source.available(numBytes(arg.type)) < numBytes(arg.type) then
    throw new UnexpectedEofError("in fileReader.readBinary" + source.whereFrom());
  arg = chpl_inOrder(source.next(arg.type), endian);
  return true;
}

// Returns how many elements it read.
proc fileReader.readBinary(ref data: [], endian = endianness.native): int throws {
  var count = 0;
  for element in data {
    if !readBinary(element, endian) then break;
    count += 1;
  }
  return count;
}

proc fileReader.readBinary(ref s: chpl_text, maxSize: int) throws do
  return chpl_readText(s, maxSize);

proc fileReader.readBits(ref x: integral, numBits: int): bool throws {
  const source = chpl_hold().input;
  var value: uint;
  for 1..numBits {
    if source.bitCount == 0 {
      if source.isAtEnd() then return false;
      (source.bits, source.bitCount) = (source.next(uint(8)), 8);
    }
    source.bitCount -= 1;
    value = 2 * value + (source.bits >> source.bitCount & 1): uint;
  }
  x = value: x.type;
  return true;
}

proc fileReader.readBits(type resultType, numBits: int) throws {
  var x: resultType;
  return orEnd(readBits(x, numBits), x);
}

// Positions

proc fileReader.offset() do return if _source then _source!.offset else 0;

proc fileReader.advance(amount: int) throws {
  const source = chpl_hold();
  if amount < 0 then throw new IllegalArgumentError("amount", "it must not be negative");
  const size = source.available(amount);
  source.skip(size);
  if size < amount then throw new EofError("in fileReader.advance" + source.whereFrom());
}

proc fileReader.advanceTo(separator: chpl_text) throws {
  const source = chpl_hold();
  if source.isAtEnd() then throw new EofError("in fileReader.advanceTo" + source.whereFrom());
  source.skip(source.distanceTo(separator));
  if source.isAtEnd() then throw new UnexpectedEofError("the separator was not found");
}

proc fileReader.advanceThrough(separator: chpl_text) throws {
  advanceTo(separator);
  advance(separator.numBytes);
}

proc fileReader.seek(region: range(?)) throws {
  const source = chpl_hold();
  if isClosed() || !source.source!.hasOffsets || source.latestMark != nil then
    throw createSystemError(POSIX.ESPIPE, "in fileReader.seek" + source.whereFrom());
  source.restart((...chpl_ends(region)));
}

proc fileReader.mark() throws {
  chpl_hold().mark();
  return offset();
}

proc fileReader.commit() do if _source then _source!.commit();
proc fileReader.revert() do if _source then _source!.revert();

// The reader itself

proc fileReader.deserializer const ref do return _deserializer;

proc fileReader.withDeserializer(in deserializer) do
  return new fileReader(locking, deserializer.type, _source, deserializer);
proc fileReader.withDeserializer(type deserializerType) do
  return withDeserializer(new deserializerType());

inline proc fileReader.lock() do if locking then if _source then _source!.guard.lock();
inline proc fileReader.unlock() do if locking then if _source then _source!.guard.unlock();

proc fileReader.isClosed() do return _source == nil || _source!.source == nil;

proc fileReader.close() throws {
  const source = chpl_hold().input;
  source.restart(source.offset, source.offset);
  source.source = nil;
}
