// How values become text or binary data, and back.

use CTypes, IOScan, OS;

enum endianness { native, big, little }

// `x` with its bytes in that order, from the host's, which is little-endian.
inline proc chpl_inOrder(in x: numeric, endian: endianness) {
  param size = numBytes(x.type) / (1 + isComplex(x));
  const data = c_addrOf(x): c_ptr(uint(8));
  if endian == endianness.big then
    for start in 0..<numBytes(x.type) by size do
      for i in 0..<size / 2 do data[start + i] <=> data[start + size - 1 - i];
  return x;
}

private proc isScalar(type t) param do return isPrimitiveType(t) || isEnumType(t);

// What a record or a tuple has unless it declares its own.

pragma "last resort"
proc (record).serialize(writer, ref serializer) throws where !writer.chpl_inText {
  if isUnion(this) then chpl_unsupported("serializing a union");
  param size = __primitive("part count", this.type);
  var fields = serializer.startRecord(writer, this.type: string, size);
  for param i in 0..<size do
    fields.writeField(__primitive("field name", this.type, i), __primitive("part", this, i));
  fields.endRecord();
}

pragma "last resort"
proc ref (record).deserialize(reader, ref deserializer) throws {
  if isUnion(this) then chpl_unsupported("reading a union");
  var fields = deserializer.startRecord(reader, this.type: string);
  for param i in 0..<__primitive("part count", this.type) do
    fields.readField(__primitive("field name", this.type, i), __primitive("part", this, i));
  fields.endRecord();
}

proc _tuple.serialize(writer, ref serializer) throws {
  var elements = serializer.startTuple(writer, this.size);
  for param i in 0..<this.size do elements.writeElement(this(i));
  elements.endTuple();
}

proc ref _tuple.deserialize(reader, ref deserializer) throws {
  var elements = deserializer.startTuple(reader);
  for param i in 0..<this.size do elements.readElement(this(i));
  elements.endTuple();
}

// Writing

record defaultSerializer {
  proc serializeValue(writer, const val) throws do writer.withSerializer(this).write(val);

  proc startRecord(writer, name: string, size: int) throws do return open(writer, "(", ")");
  proc startClass(writer, name: string, size: int) throws do return open(writer, "{", "}");
  proc startTuple(writer, size: int) throws do
    return open(writer, "(", if size == 1 then ",)" else ")");
  proc startList(writer, size: int) throws do return open(writer, "[", "]");
  proc startMap(writer, size: int) throws do return open(writer, "{", "}");

  proc open(writer, opener: string, closer: string) throws {
    writer.writeLiteral(opener);
    return new chpl_itemWriter(true, writer, closer);
  }
}

record binarySerializer {
  const endian = endianness.native;

  proc ref serializeValue(writer, const val: ?t) throws {
    if isNumericType(t) {
      writer.writeBinary(val, endian);
    } else if t == bool {
      writer.writeByte(val);
    } else if isEnumType(t) {
      writer.writeBinary(__primitive("convert", val, int), endian);
    } else if isSubtype(t, chpl_text) {
      writer.writeBinary(val.numBytes, endian);
      writer.writeLiteral(val);
    } else if isArrayType(t) {
      for element in val do serializeValue(writer, element);
    } else {
      val.serialize(writer, this);
    }
  }

  proc startRecord(writer, name: string, size: int) do return new chpl_itemWriter(false, writer);
  proc startTuple(writer, size: int) do return new chpl_itemWriter(false, writer);
  proc startMap(writer, size: int) throws do return startList(writer, size);

  proc startList(writer, size: int) throws {
    writer.writeBinary(size, endian);
    return new chpl_itemWriter(false, writer);
  }
}

// Writes the fields or the elements of one value.
record chpl_itemWriter {
  param isText: bool;
  var writer;
  var closer: string;
  var count: int;

  proc ref writeField(name: string, const field) throws do writeItem(name + " = ", field);
  proc ref writeElement(const element) throws do writeItem("", element);
  proc ref writeKey(const key) throws do writeItem("", key);

  proc writeValue(const val) throws {
    if isText then writer.writeLiteral(": ");
    writer.write(val);
  }

  proc ref writeItem(label_: string, const item) throws {
    if isText then writer.writeLiteral(if count > 0 then ", " + label_ else label_);
    writer.write(item);
    count += 1;
  }

  proc endRecord() throws do writer.writeLiteral(closer);
  proc endClass() throws do endRecord();
  proc endTuple() throws do endRecord();
  proc endList() throws do endRecord();
  proc endMap() throws do endRecord();
}

// Reading

// By an initializer that takes a reader, if the type has one.
proc chpl_readNew(reader, ref deserializer, type t): t throws {
  if __primitive("initializer resolves", t, reader, deserializer) {
    return new t(reader, deserializer);
  } else {
    var value: t;
    deserializer.deserializeValue(reader, value);
    return value;
  }
}

// Once a value has begun, the end of the input is a mistake.
private proc readParts(reader, ref deserializer, ref val) throws {
  if reader.chpl_hold().isAtEnd() then throw new EofError();
  try {
    if isArray(val) then for element in val do deserializer.deserializeValue(reader, element);
    else if isRange(val) || isDomain(val) then readIndices(reader, deserializer, val);
    else if isClass(val) then readObject(reader, deserializer, val);
    else val.deserialize(reader, deserializer);
  } catch end: EofError {
    throw new UnexpectedEofError("while reading " + val.type: string);
  }
}

private proc readIndices(reader, deserializer, ref val) throws {
  if deserializer.type != defaultDeserializer || isDomain(val) && !val.isRectangular() {
    chpl_unsupported("reading a '", val.type: string, "' in this way");
  } else if isDomain(val) {
    var ranges = val.dims();
    for param d in 0..<val.rank {
      reader.readLiteral(if d == 0 then "{" else ",");
      readIndices(reader, deserializer, ranges(d));
    }
    reader.readLiteral("}");
    val = ranges;
  } else {
    var r: range(val.idxType, val.bounds, strideKind.any);
    if r.hasLowBound() then r._low = chpl_number(reader.read(r.idxType));
    reader.readLiteral("..");
    if r.hasHighBound() then r._high = chpl_number(reader.read(r.idxType));
    if reader.matchLiteral("by") then r = r by reader.read(int);
    if reader.matchLiteral("align") then r = r align reader.read(r.idxType);
    val = r.tryCast(val.type);
  }
}

// Into the object that there is already.
private proc readObject(reader, ref deserializer, object) throws {
  if isNilableClass(object) {
    chpl_unsupported("reading a class that may be nil");
  } else if __primitive("has member", object.type, "deserialize") {
    object.deserialize(reader, deserializer);
  } else {
    var fields = deserializer.startClass(reader, object.type: string);
    readFields(fields, object.borrow());
    fields.endClass();
  }
}

private proc readFields(ref fields, object): void throws {
  if object.type == borrowed RootClass then return;
  readFields(fields, object.super);
  ref own = __primitive("object", object);
  for param i in 1..<__primitive("part count", own.type) do
    fields.readField(__primitive("field name", own.type, i), __primitive("part", own, i));
}

record defaultDeserializer {
  proc ref deserializeType(reader, type t): t throws do return chpl_readNew(reader, this, t);

  proc ref deserializeValue(reader, ref val: ?t): void throws {
    const source = reader.chpl_hold();
    if isScalar(t) {
      source.expectValue(val);
    } else {
      source.mark();
      source.skipBlanks();
      if source.peek() < 0 then source.commit(); else source.revert();
      readParts(reader, this, val);
    }
  }

  proc startRecord(reader, name: string) throws do return open(reader, "(", ")");
  proc startClass(reader, name: string) throws do return open(reader, "{", "}");
  proc startTuple(reader) throws do return open(reader, "(", ")");
  proc startList(reader) throws do return open(reader, "[", "]");
  proc startMap(reader) throws do return open(reader, "{", "}");

  proc open(reader, opener: string, closer: string) throws {
    reader.readLiteral(opener);
    return new chpl_itemReader(true, reader, closer);
  }
}

record binaryDeserializer {
  const endian = endianness.native;

  proc ref deserializeType(reader, type t): t throws do return chpl_readNew(reader, this, t);

  proc ref deserializeValue(reader, ref val: ?t): void throws {
    if isNumericType(t) {
      if !reader.readBinary(val, endian) then throw new EofError();
    } else if t == bool {
      val = deserializeType(reader, uint(8)) != 0;
    } else if isEnumType(t) {
      const ordinal = deserializeType(reader, int);
      if ordinal < 0 || ordinal >= chpl_enumSize(t) then
        throw new BadFormatError("while reading " + t: string);
      val = __primitive("convert", ordinal, t);
    } else if isSubtype(t, chpl_text) {
      const size = deserializeType(reader, int), data = reader.readBytes(size);
      if data.size != size then throw new UnexpectedEofError("while reading " + t: string);
      val = data: t;
    } else {
      readParts(reader, this, val);
    }
  }

  proc startRecord(reader, name: string) do return new chpl_itemReader(false, reader);
  proc startClass(reader, name: string) do chpl_unsupported("reading a class from binary data");
  proc startTuple(reader) do return new chpl_itemReader(false, reader);
  proc startList(reader) throws do
    return new chpl_itemReader(false, reader, size = reader.read(int));
  proc startMap(reader) throws do return startList(reader);
}

// Reads the fields or the elements of one value.
record chpl_itemReader {
  param isText: bool;
  var reader;
  var closer: string;
  // Binary data says how many there are.
  var count, size: int;

  proc ref readField(name: string, ref field) throws {
    separate();
    if isText then for literal in (name, "=") do reader.readLiteral(literal);
    readItem(field);
  }

  proc ref readField(name: string, type fieldType) throws {
    var field: fieldType;
    readField(name, field);
    return field;
  }

  proc ref readElement(ref element) throws {
    separate();
    readItem(element);
  }

  proc ref readElement(type eltType) throws {
    separate();
    return reader.read(eltType);
  }

  proc ref readKey(type keyType) throws do return readElement(keyType);

  proc readValue(type valType) throws {
    if isText then reader.readLiteral(":");
    return reader.read(valType);
  }

  proc hasMore() throws {
    if !isText then return count < size;
    reader.mark();
    defer reader.revert();
    return !reader.matchLiteral(closer);
  }

  proc ref separate() throws {
    if isText && count > 0 then reader.readLiteral(",");
    count += 1;
  }

  proc readItem(ref item) throws {
    if !reader.read(item) then throw new EofError();
  }

  proc endRecord() throws do if isText then reader.readLiteral(closer);
  proc endClass() throws do endRecord();
  proc endList() throws do endRecord();
  proc endMap() throws do endRecord();

  proc endTuple() throws {
    if isText && count == 1 then reader.matchLiteral(",");
    endRecord();
  }
}
