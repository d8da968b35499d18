// Writers. A call makes its whole text first, so that no other task's can break into it.

use CTypes, IOChannel, IOFile, IOHoldback, IOSerializers, OS;

record fileWriter {
  param locking: bool;
  type serializerType = defaultSerializer;
  // Whether it is nothing but the text of a call in progress. Only such a one works in a kernel.
  param chpl_inText = false;
  var _target: if chpl_inText then chpl_address else shared chpl_output?;
  var _serializer: chpl_holderOf(serializerType);
}

// The copies of a channel share the state of its format. The default one has none.
class chpl_formatState { var format; }

proc chpl_holderOf(type t) type do
  return if t == defaultSerializer || t == defaultDeserializer then t
         else shared chpl_formatState(t)?;

inline proc chpl_holding(in format) {
  if chpl_holderOf(format.type) == format.type then return format;
  else return new shared chpl_formatState(format)?;
}

inline proc chpl_formatIn(const ref holder) ref {
  if isClass(holder) then return holder!.format;
  else return __primitive("dereference", __primitive("address", holder), 0);
}

proc chpl_console(number: int(32)) {
  const target = new shared chpl_descriptor(number, isOwned = false);
  return new fileWriter(true, _target = new shared chpl_output(target, 0, max(int)));
}

// A writer that adds to `text`, of the type that a program can name.
private proc writerTo(text: chpl_address, in serializer) do
  return new fileWriter(false, serializer.type, false, new shared chpl_output(text),
                        chpl_holding(serializer));

proc chpl_serialized(in serializer, const x): bytes throws {
  const text = new scratchText();
  writerTo(text.handle, serializer).write(x);
  return text.view().chpl_between(0, belfry_text_size(text.handle));
}

// Has `x` write itself to `text`, by `serialize` or else by `writeThis`.
proc chpl_writeByMethod(text: chpl_address, const ref x) throws {
  param serializes = __primitive("has member", x.type, "serialize");
  param name = if serializes then "serialize" else "writeThis";
  var serializer: defaultSerializer;
  const bare = new fileWriter(false, defaultSerializer, true, text, serializer);
  param takesBare = if serializes then __primitive("method resolves", x, name, bare, serializer)
                    else __primitive("method resolves", x, name, bare);
  // Its type must not sway the choice of an overload.
  param hasChoice = __primitive("is overloaded", x.type, name);
  var writer = if takesBare && !hasChoice then bare else writerTo(text, serializer);
  if !serializes then x.writeThis(writer);
  else if chpl_declares(x.type, name) then x.serialize(writer, serializer);
  else chpl_writeFields(writerTo(text, serializer), serializer, x);
}

proc fileWriter.write() throws { }

proc fileWriter.write(const args...) throws do chpl_writeAll(none, (...args));
pragma "last resort"
proc fileWriter.write(const args..., sep: string) throws do chpl_writeAll(sep, (...args));

inline proc fileWriter.chpl_writeAll(sep, const args...) throws {
  if chpl_inText {
    chpl_serialize(_target, sep, (...args));
  } else if serializerType != defaultSerializer && chpl_open().isNear {
    lock();
    defer unlock();
    if locking then serializeAll(chpl_alias(false), sep, (...args));
    else serializeAll(this, sep, (...args));
  } else {
    const text = new scratchText();
    chpl_serialize(text.handle, sep, (...args));
    chpl_put(text.view());
  }
}

inline proc fileWriter.chpl_serialize(text: chpl_address, sep, const args...) throws {
  if serializerType == defaultSerializer {
    for param i in 0..<args.size {
      if i > 0 && sep.type != nothing then chpl_show(text, sep);
      chpl_show(text, args(i));
    }
  } else {
    const output = new shared chpl_output(text);
    serializeAll(new fileWriter(false, serializerType, false, output, _serializer), sep, (...args));
  }
}

private inline proc serializeAll(writer, sep, const args...) throws {
  for param i in 0..<args.size {
    if i > 0 && sep.type != nothing then writer.writeLiteral(sep);
    writer.serializer.serializeValue(writer, args(i));
  }
}

proc fileWriter.chpl_alias(param locks: bool) do
  return new fileWriter(locks, serializerType, chpl_inText, _target, _serializer);

proc fileWriter.init=(other: fileWriter(?)) where this.type.locking != other.locking {
  locking = this.type.locking;
  serializerType = other.serializerType;
  _target = other._target;
  _serializer = other._serializer;
}

operator :(writer: fileWriter(?), type t: fileWriter(?)) do return writer.chpl_alias(t.locking);
operator =(ref target: fileWriter(?), value: fileWriter(?)) where target.locking != value.locking do
  target = value.chpl_alias(target.locking);

private extern proc belfry_text_new(): chpl_address;
private extern proc belfry_text_free(text: chpl_address);
private extern proc belfry_text_data(text: chpl_address): chpl_cString;
private extern proc belfry_text_size(text: chpl_address): int;

private record scratchText {
  const handle = belfry_text_new();

  proc deinit() do belfry_text_free(handle);
  proc view() do return new bytes(belfry_text_data(handle), belfry_text_size(handle), false);
}

// Writes the bytes as they are, whatever the serializer.
proc fileWriter.chpl_put(data: chpl_text) throws {
  if chpl_inText {
    chpl_show(_target, data);
  } else {
    const output = chpl_open();
    if locking then output.guard.lock();
    defer if locking then output.guard.unlock();
    output.put(new bytes(data._data, data._size, false));
  }
}

proc fileWriter.chpl_open() throws {
  if chpl_inText then chpl_unsupported("this method of the writer that 'serialize' is given");
  if _target == nil then throw createSystemError(POSIX.EBADF, "the fileWriter is not open");
  return _target!;
}

proc fileWriter.writeln() throws do chpl_put("\n");

proc fileWriter.writeln(const args...) throws {
  lock();
  defer unlock();
  write((...args));
  chpl_put("\n");
}

pragma "last resort"
proc fileWriter.writeln(const args..., sep: string) throws {
  lock();
  defer unlock();
  write((...args), sep = sep);
  chpl_put("\n");
}

proc fileWriter.writef(fmtStr: chpl_text) throws do chpl_put(fmtStr.format());

proc fileWriter.writef(fmtStr: chpl_text, const args...) throws {
  if serializerType == defaultSerializer then return chpl_put(fmtStr.format((...args)));
  const text = chpl_startFormat(fmtStr);
  var position = 0, stars = 0, isWhole = false;
  defer if !isWhole then belfry_text_free(text);
  for arg in args {
    if nextTakesAny(fmtStr, position, stars) {
      const shown = new scratchText();
      chpl_serialize(shown.handle, none, arg);
      chpl_formatValue(text, shown.view());
    } else {
      chpl_formatValue(text, arg);
    }
  }
  isWhole = true;
  chpl_put(chpl_finishFormat(bytes, text));
}

// Whether the next argument goes to a `%?`, and so to the serializer.
private proc nextTakesAny(format: chpl_text, ref position: int, ref stars: int) {
  var isInside = stars > 0;
  while position < format.numBytes {
    const byte = format.chpl_byte(position);
    position += 1;
    if byte == "%".toByte() {
      isInside = !isInside;
    } else if isInside && byte == "*".toByte() {
      stars += 1;
      return false;
    } else if isInside {
      for last in "?iurmznscSt}".bytes() do
        if byte == last {
          stars = 0;
          return byte == "?".toByte();
        }
    }
  }
  return false;
}

proc fileWriter.writeNewline() throws do chpl_put("\n");
proc fileWriter.writeLiteral(literal: chpl_text) throws do chpl_put(literal);
proc fileWriter.writeString(s: string, size = s.size) throws do putFirst(this, s, size);
proc fileWriter.writeBytes(b: bytes, size = b.size) throws do putFirst(this, b, size);

private proc putFirst(writer, text: chpl_text, size: int) throws {
  if size < 0 || size > text.size then
    throw new IllegalArgumentError("size", "it must be 0 to the size of the " + text.type: string);
  if size == text.size then writer.chpl_put(text); else writer.chpl_put(text[0..<size]);
}

proc fileWriter.writeCodepoint(codepoint: int) throws do
  chpl_put(codepointToString(codepoint: int(32)));
proc fileWriter.writeByte(byte: uint(8)) throws do writeBinary(byte);

proc fileWriter.writeBits(x: integral, numBits: int) throws {
  chpl_checkBitCount(x.type, numBits);
  chpl_open().putBits(x: uint, numBits);
}

proc chpl_checkBitCount(type t, count: int) throws do
  if count < 0 || count > numBits(t) then
    throw new IllegalArgumentError("numBits", "it must be 0 to " + numBits(t): string);

proc fileWriter.writeBinary(in arg: numeric, endian = endianness.native) throws {
  chpl_reorder(c_ptrTo(arg), 1, endian);
  writeBinary(c_ptrTo(arg), numBytes(arg.type));
}

proc fileWriter.writeBinary(const data: [], endian = endianness.native) throws {
  if !isNumericType(data.eltType) || !data.isRectangular() then
    compilerError("writeBinary() only supports rectangular arrays of numbers");
  lock();
  defer unlock();
  for block in chpl_blocksOf(data) {
    chpl_reorder(block.data, block.size, endian);
    writeBinary(block.data, block.size * numBytes(data.eltType));
  }
}

proc fileWriter.writeBinary(s: string, size = s.size) throws do putFirst(this, s, size);
proc fileWriter.writeBinary(b: bytes, size = b.size) throws do putFirst(this, b, size);

proc fileWriter.writeBinary(ptr: c_ptr(?), numBytes: int) throws do
  chpl_put(new bytes((ptr: c_ptr(c_char))._raw, chpl_wholeElements(ptr, numBytes), false));

// So many bytes, less any part of an element at their end.
inline proc chpl_wholeElements(ptr: c_ptr(?t), size: int) do
  return max(0, if t == void then size else size - size % c_sizeof(t): int);

proc fileWriter.serializer ref do return chpl_formatIn(_serializer);
proc fileWriter.getFile() do return chpl_fileOf(if _target then _target!.target else nil);

proc fileWriter.withSerializer(in serializer) do
  return new fileWriter(locking, serializer.type, chpl_inText, _target, chpl_holding(serializer));
proc fileWriter.withSerializer(type serializerType) do return withSerializer(new serializerType());

inline proc fileWriter.lock() {
  if locking then if _target then _target!.guard.lock();
}

inline proc fileWriter.unlock() {
  if locking then if _target then _target!.guard.unlock();
}

proc fileWriter.flush() throws {
  lock();
  defer unlock();
  if !chpl_inText then chpl_open().flush();
}

proc fileWriter.close() throws {
  if isClosed() then return;
  lock();
  defer unlock();
  _target!.close();
}

proc fileWriter.isClosed() do return _target == nil || _target!.isClosed;
proc fileWriter.offset() do return if _target then _target!.offset else 0;

proc fileWriter.seek(region: range(?)) throws {
  flush();
  chpl_open().seek((...chpl_newEnds(region)));
}

proc fileWriter.advance(amount: int) throws {
  if amount < 0 then throw new IllegalArgumentError("amount", "it must not be negative");
  lock();
  defer unlock();
  chpl_open().advance(amount);
}

proc fileWriter.mark() throws {
  chpl_open().mark();
  return offset();
}

proc fileWriter.commit() do if _target then _target!.unmark(goingBack = false);
proc fileWriter.revert() do if _target then _target!.unmark(goingBack = true);
