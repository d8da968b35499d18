// Writers. A call makes its whole text first, so that no other task's can break into it.

use CTypes, IOChannel, IOFile, IOSerializers, OS;

record fileWriter {
  param locking: bool;
  type serializerType = defaultSerializer;
  // Whether it is nothing but the text of a call in progress. Only such a one works in a kernel.
  param chpl_inText = false;
  var _target: if chpl_inText then chpl_address else shared chpl_output?;
  var _serializer: serializerType;
}

proc chpl_console(number: int(32)) {
  const target = new shared chpl_descriptor(number, isOwned = false);
  return new fileWriter(true, _target = new shared chpl_output(target, 0, max(int)));
}

// A writer that adds to `text`, of the type that a program can name.
private proc writerTo(text: chpl_address, in serializer) do
  return new fileWriter(false, serializer.type, false, new shared chpl_output(text), serializer);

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
  if serializes then x.serialize(writer, serializer); else x.writeThis(writer);
}

proc fileWriter.write() throws { }

proc fileWriter.write(const args...) throws {
  if chpl_inText {
    for arg in args do chpl_serialize(_target, arg);
  } else {
    const text = new scratchText();
    for arg in args do chpl_serialize(text.handle, arg);
    chpl_put(text.view());
  }
}

inline proc fileWriter.chpl_serialize(text: chpl_address, const arg) throws {
  if serializerType == defaultSerializer {
    chpl_show(text, arg);
  } else {
    var writer = writerTo(text, _serializer);
    writer._serializer.serializeValue(writer, arg);
  }
}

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

proc fileWriter.writef(format: string) throws do chpl_put(format.format());
proc fileWriter.writef(format: string, const args...) throws do chpl_put(format.format((...args)));

proc fileWriter.writeNewline() throws do chpl_put("\n");
proc fileWriter.writeLiteral(literal: chpl_text) throws do chpl_put(literal);
proc fileWriter.writeString(s: string, size = s.size) throws do chpl_put(s[0..<size]);
proc fileWriter.writeBytes(b: bytes, size = b.size) throws do chpl_put(b[0..<size]);
proc fileWriter.writeCodepoint(codepoint: int) throws do
  chpl_put(codepointToString(codepoint: int(32)));
proc fileWriter.writeByte(byte: uint(8)) throws do writeBinary(byte);

proc fileWriter.writeBits(x: integral, numBits: int) throws {
  if numBits < 0 || numBits > 64 then
    throw new IllegalArgumentError("numBits", "it must be 0 to 64");
  chpl_open().putBits(x: uint, numBits);
}

proc fileWriter.writeBinary(arg: numeric, endian = endianness.native) throws {
  var ordered = chpl_inOrder(arg, endian);
  writeBinary(c_ptrTo(ordered), numBytes(arg.type));
}

proc fileWriter.writeBinary(data: [], endian = endianness.native) throws {
  for element in data do writeBinary(element, endian);
}

proc fileWriter.writeBinary(s: chpl_text, size = s.size) throws do chpl_put(s[0..<size]);

proc fileWriter.writeBinary(ptr: c_ptr(?), numBytes: int) throws do
  chpl_put(new bytes((ptr: c_ptr(c_char))._raw, numBytes, false));

proc fileWriter.serializer const ref do return _serializer;

proc fileWriter.withSerializer(in serializer) do
  return new fileWriter(locking, serializer.type, chpl_inText, _target, serializer);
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
  chpl_open().seek((...chpl_ends(region)));
}
