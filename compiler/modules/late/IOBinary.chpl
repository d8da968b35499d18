// Binary data.

use CTypes, IOArrays, IOValues, OS;

enum endianness { native = 0, big = 1, little = 2 }

private proc sizeOf(type t) param do return if t == bool then 1 else numBytes(t);

// Turns `count` numbers round, between that order of bytes and the host's, which is little-endian.
inline proc chpl_reorder(numbers: c_ptr(?t), count: int, endian: endianness) {
  param size = sizeOf(t) / (1 + isComplexType(t));
  const data = numbers: c_ptr(uint(8));
  if endian == endianness.big then
    for start in 0..<count * sizeOf(t) by size do
      for param i in 0..<size / 2 do data[start + i] <=> data[start + size - 1 - i];
}

// The narrowest that can number the constants.
private proc ordinalType(type t) type do
  return if chpl_enumSize(t) < 1 << 8 then uint(8)
         else if chpl_enumSize(t) < 1 << 16 then uint(16) else uint(32);

// Writing

// It adds only the sizes of lists and maps, and if it is `_structured` those of strings.
record binarySerializer {
  const endian = endianness.native;
  param _structured = false;

  proc ref serializeValue(writer, const val: ?t) throws {
    if isSubtype(t, chpl_text) && _structured then writer.writeBinary(val.numBytes, endian);
    if isSubtype(t, chpl_text) then writer.writeLiteral(val);
    else if isClassType(t) { if val != nil then chpl_writeParts(writer, this, val); }
    else if t != nil.type then chpl_writeBinary(writer, this, val);
  }

  proc startRecord(writer, name: string, size: int) do return new binaryWriter(writer);
  proc startClass(writer, name: string, size: int) do return new binaryWriter(writer);
  proc startTuple(writer, size: int) do return new binaryWriter(writer);
  proc startArray(writer, size: int) do return new binaryWriter(writer, endian);
  proc startMap(writer, size: int) throws do return startList(writer, size);

  proc startList(writer, size: int) throws {
    writer.writeBinary(size, endian);
    return new binaryWriter(writer);
  }
}

// Any value but text or an object.
proc chpl_writeBinary(writer, ref serializer, const val: ?t) throws {
  if isNumericType(t) then writer.writeBinary(val, serializer.endian);
  else if t == bool then writer.writeByte(val);
  else if isEnumType(t) then
    writer.writeBinary(__primitive("convert", val, ordinalType(t)), serializer.endian);
  else chpl_writeParts(writer, serializer, val);
}

private record binaryWriter {
  var writer;
  const endian = endianness.native;

  proc writeField(name: string, const field) throws do writer.write(field);
  proc writeElement(const element) throws do writer.write(element);
  proc writeKey(const key) throws do writer.write(key);
  proc writeValue(const val) throws do writer.write(val);

  // The numbers are put back in the host's order afterwards.
  proc writeBulkElements(data: c_ptr(?eltType), numElements: int) throws {
    chpl_reorder(data, numElements, endian);
    defer chpl_reorder(data, numElements, endian);
    writer.writeBinary(data, numElements * sizeOf(eltType));
  }

  proc startClass(writer, name: string, size: int) do return this;
  proc startDim(size: int) { }
  proc endDim() { }
  proc endRecord() { }
  proc endClass() { }
  proc endTuple() { }
  proc endList() { }
  proc endMap() { }
  proc endArray() { }
}

// Reading

record binaryDeserializer {
  const endian = endianness.native;
  param _structured = false;

  proc ref deserializeType(reader, type readType): readType throws {
    if isClassType(readType) || isRecordType(readType) then chpl_expectData(reader);
    return chpl_readNew(reader, this, readType);
  }

  proc ref deserializeValue(reader, ref val: ?t): void throws {
    if !isSubtype(t, chpl_text) {
      chpl_readBinary(reader, this, val);
    } else if _structured {
      chpl_readText(reader, reader.read(int), val);
    } else {
      param message = "binary data does not say where a '" + t: string + "' ends; give both the " +
                      "serializer and the deserializer '_structured=true'";
      // So that no program first writes what it cannot read back.
      compilerWarning(message);
      throw new IllegalArgumentError(message);
    }
  }

  proc startRecord(reader, name: string) do return new chpl_plainReader(reader);
  proc startClass(reader, name: string) do return new chpl_plainReader(reader);
  proc startTuple(reader) do return new chpl_plainReader(reader);
  proc startArray(reader) do return new chpl_plainReader(reader, true, endian);
  proc startMap(reader) throws do return startList(reader);

  proc startList(reader) throws {
    const size = reader.read(int);
    if size < 0 then throw new BadFormatError("a list cannot have " + size: string + " elements");
    return new countingReader(new chpl_plainReader(reader), size);
  }
}

proc chpl_readText(reader, size: int, ref text) throws {
  if size < 0 then throw new BadFormatError("a string cannot have " + size: string + " bytes");
  var data: bytes;
  reader.readBytes(data, size);
  if data.size < size then throw new UnexpectedEofError("while reading " + text.type: string);
  text = if text.type == string then data.decode() else data;
}

proc chpl_expectData(reader) throws do if reader.chpl_hold().isAtEnd() then throw new EofError();

// Any variable but text.
proc chpl_readBinary(reader, ref deserializer, ref val: ?t): void throws {
  if isNumericType(t) {
    if !reader.readBinary(val, deserializer.endian) then throw new EofError();
  } else if t == bool {
    val = reader.read(uint(8)) != 0;
  } else if isEnumType(t) {
    const ordinal = reader.read(ordinalType(t)): int;
    if ordinal >= chpl_enumSize(t) then throw new BadFormatError("while reading " + t: string);
    val = __primitive("convert", ordinal, t);
  } else {
    if !chpl_holdsNothing(val) then chpl_expectData(reader);
    chpl_readInto(reader, deserializer, val);
  }
}

// For items that nothing surrounds or separates, unless it is blanks.
record chpl_plainReader {
  var reader;
  param hasBlocks = false;
  const endian = endianness.native;

  proc readElement(ref element) throws do if !reader.read(element) then throw new EofError();
  proc readElement(type eltType): eltType throws do return reader.read(eltType);
  proc readField(name: string, ref field) throws do readElement(field);
  proc readField(name: string, type fieldType): fieldType throws do return reader.read(fieldType);
  proc readValue(ref value) throws do readElement(value);
  proc readValue(type valType): valType throws do return reader.read(valType);

  proc readBulkElements(data: c_ptr(?eltType), numElements: int) throws where hasBlocks {
    const size = numElements * sizeOf(eltType);
    if reader.readBinary(data, size) < size then throw new EofError();
    if eltType == bool then for i in 0..<size do data[i] = (data: c_ptr(uint(8)))[i] != 0;
    chpl_reorder(data, numElements, endian);
  }

  proc startClass(reader, name: string) do return this;
  proc startDim() { }
  proc endDim() { }
  proc endRecord() { }
  proc endClass() { }
  proc endTuple() { }
  proc endArray() { }
}

private record countingReader {
  var items;
  var left: int;

  proc hasMore() do return left > 0;

  proc ref readElement(ref element) throws {
    countOne();
    items.readElement(element);
  }

  proc ref readElement(type eltType): eltType throws {
    countOne();
    return items.readElement(eltType);
  }

  proc ref readKey(ref key) throws do readElement(key);
  proc ref readKey(type keyType) throws do return readElement(keyType);
  proc readValue(ref value) throws do items.readElement(value);
  proc readValue(type valType): valType throws do return items.readElement(valType);

  proc endList() throws do
    if hasMore() then throw new BadFormatError("some elements are left unread");
  proc endMap() throws do endList();

  proc ref countOne() throws {
    if !hasMore() then throw new BadFormatError("no elements are left");
    left -= 1;
  }
}
