// Readers.

use CTypes, IOChannel, IOFile, IOScan, IOSerializers, IOWriter, OS;

record fileReader {
  param locking: bool;
  type deserializerType = defaultDeserializer;
  var _source: shared chpl_input?;
  var _deserializer: chpl_holderOf(deserializerType);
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
  var count = 0;
  try {
    for arg in args {
      if takesThis(this, arg.type) then deserializer.deserializeValue(this, arg);
      else deserializer.deserializeValue(chpl_alias(false), arg);
      count += 1;
    }
  } catch end: EofError {
    if count > 0 then throw new UnexpectedEofError("in fileReader.read" + source.whereFrom());
    return false;
  }
  return true;
}

proc fileReader.read(type t): t throws {
  if isGenericType(t) then
    compilerError("reading generic types is not supported: '", t: string, "'");
  const source = chpl_hold();
  if takesThis(this, t) then return deserializer.deserializeType(this, t);
  else return deserializer.deserializeType(chpl_alias(false), t);
}

// The program's own code is given a reader that does not lock.
private proc takesThis(reader, type t) param do
  return !reader.locking || reader.deserializerType == defaultDeserializer && isPrimitiveType(t);

proc fileReader.chpl_alias(param locks: bool) do
  return new fileReader(locks, deserializerType, _source, _deserializer);

proc fileReader.init=(other: fileReader(?)) where this.type.locking != other.locking {
  locking = this.type.locking;
  deserializerType = other.deserializerType;
  _source = other._source;
  _deserializer = other._deserializer;
}

operator :(reader: fileReader(?), type t: fileReader(?)) do return reader.chpl_alias(t.locking);
operator =(ref target: fileReader(?), value: fileReader(?)) where target.locking != value.locking do
  target = value.chpl_alias(target.locking);

proc fileReader.read(type t, type rest...) throws {
  const source = chpl_hold();
  var first = read(t);
  if rest.size == 1 then return (first, read((...rest))); else return (first, (...read((...rest))));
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
  const source = chpl_hold();
  var value = read((...t));
  readln();
  return value;
}

proc fileReader.readf(fmtStr: chpl_text): bool throws do
  return chpl_readFormatted(chpl_hold().input, asString(fmtStr));

// False if the input ends. Input that does not match is an error, and is left unread.
proc fileReader.readf(fmtStr: chpl_text, ref args...): bool throws {
  const source = chpl_hold();
  return chpl_readFormatted(source.input, asString(fmtStr), this, (...args));
}

private proc asString(text: chpl_text) do return chpl_wrap(string, text._data, text._size, false);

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

private proc takeThrough(reader, ref text, separator, maxSize: int, strips: bool) throws do
  return takeUntil(reader.chpl_hold().input, text, separator, maxSize, separator.numBytes,
                   if strips then 0 else separator.numBytes);

proc fileReader.readThrough(separator: string, ref s: string, maxSize = -1,
                            stripSeparator = false): bool throws do
  return takeThrough(this, s, separator, maxSize, stripSeparator);
proc fileReader.readThrough(separator: bytes, ref b: bytes, maxSize = -1,
                            stripSeparator = false): bool throws do
  return takeThrough(this, b, separator, maxSize, stripSeparator);

proc fileReader.readThrough(separator: chpl_text, maxSize = -1, stripSeparator = false) throws {
  var text: separator.type;
  return orEnd(readThrough(separator, text, maxSize, stripSeparator), text);
}

proc fileReader.readTo(separator: string, ref s: string, maxSize = -1): bool throws do
  return takeUntil(chpl_hold().input, s, separator, maxSize, 0, 0);
proc fileReader.readTo(separator: bytes, ref b: bytes, maxSize = -1): bool throws do
  return takeUntil(chpl_hold().input, b, separator, maxSize, 0, 0);

proc fileReader.readTo(separator: chpl_text, maxSize = -1) throws {
  var text: separator.type;
  return orEnd(readTo(separator, text, maxSize), text);
}

proc fileReader.readLine(ref s: string, maxSize = -1, stripNewline = false): bool throws do
  return readThrough("\n", s, maxSize, stripNewline);
proc fileReader.readLine(ref b: bytes, maxSize = -1, stripNewline = false): bool throws do
  return readThrough(b"\n", b, maxSize, stripNewline);

proc fileReader.readLine(type t = string, maxSize = -1, stripNewline = false) throws do
  return readThrough("\n": t, maxSize, stripNewline);

// Returns how many elements it set.
proc fileReader.readLine(ref a: [] ?t, maxSize = a.size, stripNewline = false): int throws {
  if maxSize > a.size then throw new IllegalArgumentError("maxSize", "it exceeds the array's size");
  if maxSize == 0 then return 0;
  var line: bytes;
  readLine(line, if maxSize < 0 then a.size else maxSize, stripNewline);
  for i in line.indices do a[a.domain.orderToIndex(i)] = line[i]: t;
  return line.size;
}

iter fileReader.lines(stripNewline = false, type t = string, targetLocales: ?places = none): t {
  var line: t;
  while (try! readLine(line, stripNewline = stripNewline)) do yield line;
}

iter fileReader.lines(param tag: iterKind, stripNewline = false, type t = string,
                      targetLocales: ?places = none): t where tag == iterKind.standalone {
  const source = try! chpl_hold(), f = getFile(), start = offset();
  const isDivisible = !isClosed() && source.source!.hasOffsets && source.latestMark == nil;
  const end = if isDivisible then min(source.limit, try! f.size) else start;
  if !isDivisible {
    for line in lines(stripNewline, t) do yield line;
    return;
  }
  if places == nothing {
    forall line in linesOfShare(f, start..<end, 0, 1, stripNewline, t) do yield line;
  } else {
    coforall (place, share) in zip(targetLocales, 0..) do on place do
      forall line in linesOfShare(f, start..<end, share, targetLocales.size, stripNewline, t) do
        yield line;
  }
  source.restart(end, source.limit);
}

// Those that start in one of some equal shares of the region.
private iter linesOfShare(f: file, region, share: int, shares: int, stripNewline: bool, type t): t {
  const first = region.low + region.size * share / shares,
        next = region.low + region.size * (share + 1) / shares;
  const own = try! f.reader(region = max(first - 1, region.low)..region.high);
  if first > region.low then try! own.readln();
  var line: t;
  while own.offset() < next && (try! own.readLine(line, stripNewline = stripNewline)) do yield line;
}

private iter linesOfShare(param tag: iterKind, f: file, region, share: int, shares: int,
                          stripNewline: bool, type t): t where tag == iterKind.standalone {
  // A short share is not worth the tasks.
  const tasks = max(min(here.maxTaskPar, region.size / shares >> 16), 1);
  coforall part in share * tasks..#tasks do
    for line in linesOfShare(f, region, part, shares * tasks, stripNewline, t) do yield line;
}

proc fileReader.readAll(ref s: string): int throws do return takeAll(this, s);
proc fileReader.readAll(ref b: bytes): int throws do return takeAll(this, b);

private proc takeAll(reader, ref text) throws {
  reader.chpl_readText(text, max(int));
  return text.size;
}

proc fileReader.readAll(type t = bytes) throws {
  var text: t;
  return orEnd(readAll(text) > 0, text);
}

proc fileReader.readAll(ref a: [] ?t): int throws where t == uint(8) || t == int(8) {
  const source = chpl_hold(), count = readBinary(a);
  if !source.isAtEnd() then
    throw new InsufficientCapacityError("in fileReader.readAll: the array holds only " +
                                        a.size: string + " bytes");
  return count;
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
proc fileReader.readBinary(ptr: c_ptr(?), maxBytes: int): int throws do
  return chpl_hold().take(ptr: c_ptr(c_char), chpl_wholeElements(ptr, maxBytes));

proc fileReader.readBinary(ref arg: numeric, endian = endianness.native): bool throws {
  const source = chpl_hold();
  if source.isAtEnd() then return false;
  if source.available(numBytes(arg.type)) < numBytes(arg.type) then
    throw new UnexpectedEofError("in fileReader.readBinary" + source.whereFrom());
  var number = source.next(arg.type);
  chpl_reorder(c_ptrTo(number), 1, endian);
  arg = number;
  return true;
}

// Returns how many elements it read.
proc fileReader.readBinary(ref data: [] ?t, endian = endianness.native): int throws {
  if !isNumericType(t) || !data.isRectangular() then
    compilerError("readBinary() only supports rectangular arrays of numbers");
  const source = chpl_hold();
  var count = 0;
  // The input may end within a block, and the elements after that keep their values.
  for block in chpl_blocksFor(data, keeping = true) {
    const size = source.available(block.size * numBytes(t)), whole = size / numBytes(t);
    readBinary(block.data, size);
    chpl_reorder(block.data, whole, endian);
    count += whole;
    if whole < block.size then source.skip(size % numBytes(t));
  }
  if count < data.size then source.isAtEnd();
  return count;
}

proc fileReader.readBinary(ref s: string, maxSize: int) throws do return chpl_readText(s, maxSize);
proc fileReader.readBinary(ref b: bytes, maxSize: int) throws do return chpl_readText(b, maxSize);

proc fileReader.readBits(ref x: integral, numBits: int): bool throws {
  chpl_checkBitCount(x.type, numBits);
  const source = chpl_hold().input;
  var value: uint;
  for done in 0..<numBits {
    if source.bitCount == 0 {
      if source.isAtEnd() && done > 0 then throw new UnexpectedEofError("in fileReader.readBits");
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
  if source.pass(amount) < amount then
    throw new EofError("in fileReader.advance" + source.whereFrom());
}

proc fileReader.advanceTo(separator: chpl_text) throws {
  const source = chpl_hold();
  if separator.isEmpty() then throw new IllegalArgumentError("separator", "it must not be empty");
  if source.isAtEnd() then throw new EofError("in fileReader.advanceTo" + source.whereFrom());
  source.skipTo(separator);
  if source.isAtEnd() then throw new UnexpectedEofError("the separator was not found");
}

proc fileReader.advanceThrough(separator: chpl_text) throws {
  advanceTo(separator);
  advance(separator.numBytes);
}

proc fileReader.advanceThroughNewline() throws do advanceThrough("\n");

proc fileReader.assertEOF(errStr = "- Not at EOF") do
  if !(try! chpl_hold().isAtEnd()) then halt("assert failed ", errStr);

proc fileReader.seek(region: range(?)) throws {
  const source = chpl_hold();
  if isClosed() || !source.source!.hasOffsets || source.latestMark != nil then
    throw createSystemError(POSIX.ESPIPE, "in fileReader.seek" + source.whereFrom());
  source.restart((...chpl_newEnds(region)));
}

proc fileReader.mark() throws {
  chpl_hold().mark();
  return offset();
}

proc fileReader.commit() do if _source then _source!.commit();
proc fileReader.revert() do if _source then _source!.revert();

// The reader itself

proc fileReader.deserializer ref do return chpl_formatIn(_deserializer);
proc fileReader.getFile() do return chpl_fileOf(if _source then _source!.source else nil);

proc fileReader.withDeserializer(in deserializer) do
  return new fileReader(locking, deserializer.type, _source, chpl_holding(deserializer));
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
