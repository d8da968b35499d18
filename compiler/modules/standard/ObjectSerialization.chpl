// Binary data that also holds the size of each string, and whether each object is there.

use IO;

record objectSerializer {
  const endian = endianness.native;

  forwarding new binarySerializer(endian) except serializeValue;

  proc ref serializeValue(writer, const val: ?t) throws {
    if isSubtype(t, chpl_text) {
      writeSize(writer, val.numBytes);
      writer.writeLiteral(val);
    } else if t == nil.type {
      writer.writeByte(0);
    } else if isClassType(t) {
      writer.writeByte(val != nil);
      if val != nil then chpl_writeParts(writer, this, val);
    } else {
      chpl_writeBinary(writer, this, val);
    }
  }
}

record objectDeserializer {
  const endian = endianness.native;

  forwarding new binaryDeserializer(endian) except deserializeType, deserializeValue;

  proc ref deserializeType(reader, type readType): readType throws {
    if isClassType(readType) {
      const isThere = readPresence(reader, readType);
      if isNilableClassType(readType) then if !isThere then return nil: readType;
    } else if isRecordType(readType) {
      chpl_expectData(reader);
    }
    return chpl_readNew(reader, this, readType);
  }

  proc ref deserializeValue(reader, ref val: ?t): void throws {
    if isSubtype(t, chpl_text) {
      chpl_readText(reader, readSize(reader), val);
    } else if isClassType(t) {
      if readPresence(reader, t) then chpl_readInto(reader, this, val);
      else if isNilableClassType(t) then val = nil;
    } else {
      chpl_readBinary(reader, this, val);
    }
  }
}

private proc readPresence(reader, type t) throws {
  const flag = reader.readByte();
  if flag > 1 then throw new BadFormatError("a class must start with the byte 0 or 1");
  if flag == 0 && !isNilableClassType(t) then
    throw new BadFormatError("'" + t: string + "' cannot be nil");
  return flag == 1;
}

// Seven bits to a byte, the lowest first. The eighth says that more follow.

private proc writeSize(writer, in size: int) throws {
  do {
    writer.writeByte((size & 0x7F | (size > 0x7F): int << 7): uint(8));
    size >>= 7;
  } while size > 0;
}

private proc readSize(reader) throws {
  var size = 0, byte: uint(8);
  for shift in 0..56 by 7 {
    if shift == 0 then byte = reader.readByte();
    else if !reader.readByte(byte) then throw new UnexpectedEofError("in the size of a string");
    size |= (byte & 0x7F): int << shift;
    if byte < 0x80 then return size;
  }
  throw new BadFormatError("the size of a string is too large");
}
