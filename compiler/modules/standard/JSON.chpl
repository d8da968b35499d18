// Writing and reading JSON. A record is an object; a tuple, a list, a set or an array is a list.

use IO, List;

proc toJson(const value): string throws {
  const memory = openMemFile(), writer = memory.writer(serializer = new jsonSerializer());
  writer.write(value);
  writer.close();
  return memory.reader().readAll(string);
}

proc fromJson(text: string, type t): t throws do
  return openStringReader(text, deserializer = new jsonDeserializer()).read(t);

// The characters that are written with a backslash, and the letter that follows it for each.
private param escaped = "\"\\\b\f\n\r\t", letters = "\"\\bfnrt";

// Writing

record jsonSerializer {
  proc ref serializeValue(writer, const val: ?t) throws {
    if isSubtype(t, chpl_text) || isEnumType(t) then writer.writeLiteral(quoted(val: bytes));
    else if isRealType(t) then writer.writef("%er", val);
    else if isIntegralType(t) || t == bool then writer.writeLiteral(val: string);
    else if isArrayType(t) then writeRows(writer, val, 0, 0);
    else if isClassType(t) then writeObject(writer, this, val);
    else if isTupleType(t) || isRecordType(t) then val.serialize(writer, this);
    else chpl_unsupported("writing a '", t: string, "' as JSON");
  }

  proc startRecord(writer, name: string, size: int) throws do return open(writer, "{", "}");
  proc startClass(writer, name: string, size: int) throws do return open(writer, "{", "}");
  proc startTuple(writer, size: int) throws do return open(writer, "[", "]");
  proc startList(writer, size: int) throws do return open(writer, "[", "]");
  proc startMap(writer, size: int) throws do return open(writer, "{", "\n}");

  proc open(writer, opener: string, closer: string) throws {
    writer.writeLiteral(opener);
    return new itemWriter(writer, closer);
  }
}

private proc quoted(text: bytes) {
  var result = b'"';
  for byte in text.bytes() {
    const known = (escaped: bytes).find(byteOf(byte));
    result += if known >= 0 then ("\\" + letters[known]): bytes
              else if byte < 0x20 then "\\u%04xu".chpl_format(byte): bytes else byteOf(byte);
  }
  return result + b'"';
}

private proc byteOf(value: uint(8)) {
  var one: bytes;
  one.appendByteValues(value);
  return one;
}

private proc writeObject(writer, ref serializer, const object) throws {
  if !__primitive("has member", object.type, "serialize") then
    chpl_unsupported("writing an object with no 'serialize' method as JSON");
  if object == nil then writer.writeLiteral("null"); else object!.serialize(writer, serializer);
}

// The part of `a` along its dimensions from `d` on that starts with element number `first`.
private proc writeRows(writer, const a: [], param d: int, first: int) throws {
  param isRow = d == a.rank - 1;
  writer.writeLiteral("[");
  for i in 0..<a.shape(d) {
    if i > 0 then writer.writeLiteral(if isRow then ", " else ",");
    if isRow {
      writer.write(a[a.domain.orderToIndex(first * a.shape(d) + i)]);
    } else {
      writer.writeLiteral("\n" + " " * (d + 1));
      writeRows(writer, a, d + 1, first * a.shape(d) + i);
    }
  }
  writer.writeLiteral(if isRow then "]" else "\n" + " " * d + "]");
}

private record itemWriter {
  var writer;
  var closer: string;
  var count: int;

  proc ref separate() throws {
    if count > 0 then writer.writeLiteral(", ");
    count += 1;
  }

  proc ref writeElement(const element) throws {
    separate();
    writer.write(element);
  }

  proc ref writeField(name: string, const field) throws {
    writeElement(name);
    writer.writeLiteral(":");
    writer.write(field);
  }

  // JSON's keys are strings, so any other is written as a string that holds its JSON.
  proc ref writeKey(const key) throws {
    separate();
    writer.writeLiteral("\n  ");
    writer.write(if key.type == string then key else toJson(key));
  }

  proc writeValue(const val) throws {
    writer.writeLiteral(": ");
    writer.write(val);
  }

  proc endRecord() throws do writer.writeLiteral(closer);
  proc endClass() throws do endRecord();
  proc endTuple() throws do endRecord();
  proc endList() throws do endRecord();
  proc endMap() throws do endRecord();
}

// Reading

record jsonDeserializer {
  proc ref deserializeType(reader, type t): t throws do return chpl_readNew(reader, this, t);

  proc ref deserializeValue(reader, ref val: ?t): void throws {
    if isNumericType(t) || t == bool {
      var usual: defaultDeserializer;
      usual.deserializeValue(reader, val);
      return;
    }
    if !skipBlanks(reader) then throw new EofError();
    if isSubtype(t, chpl_text) || isEnumType(t) then val = readQuoted(reader): t;
    else if isArrayType(t) then readRows(reader, val, 0, 0);
    else if isTupleType(t) || isRecordType(t) then val.deserialize(reader, this);
    else chpl_unsupported("reading a '", t: string, "' from JSON");
  }

  proc startRecord(reader, name: string) throws do return new objectReader(reader);
  proc startClass(reader, name: string) throws do return new objectReader(reader);
  proc startTuple(reader) throws do return open(reader, "[", "]");
  proc startList(reader) throws do return open(reader, "[", "]");
  proc startMap(reader) throws do return new mapReader(open(reader, "{", "}"));

  proc open(reader, opener: string, closer: string) throws {
    reader.readLiteral(opener);
    return new chpl_itemReader(true, reader, closer);
  }
}

// Whether anything follows them.
private proc skipBlanks(reader) throws {
  use IOScan;
  const source = reader.chpl_hold();
  source.skipBlanks();
  return source.peek() >= 0;
}

private proc readQuoted(reader): string throws {
  reader.readLiteral('"');
  var text: bytes;
  while !reader.matchLiteral('"', ignoreWhitespace = false) {
    if !reader.matchLiteral("\\", ignoreWhitespace = false) then text += reader.readBytes(1);
    else text += readEscape(reader): bytes;
  }
  return text.decode();
}

private proc readEscape(reader): string throws {
  const letter = reader.readString(1), known = letters.find(letter): int;
  if known >= 0 then return escaped[known];
  if letter == "/" then return letter;
  if letter != "u" then throw new BadFormatError("JSON has no escape '\\" + letter + "'");
  var code = ("0x" + reader.readString(4)): int;
  // A pair of surrogates, as in UTF-16.
  if code >> 10 == 0xD800 >> 10 {
    reader.readLiteral("\\u", ignoreWhitespace = false);
    code = 0x10000 + ((code & 0x3FF) << 10) + (("0x" + reader.readString(4)): int & 0x3FF);
  }
  return codepointToString(code: int(32));
}

private proc readRows(reader, ref a: [], param d: int, first: int) throws {
  var items = reader.deserializer.startList(reader);
  for order in first * a.shape(d)..#a.shape(d) {
    items.separate();
    if d == a.rank - 1 then items.readItem(a[a.domain.orderToIndex(order)]);
    else readRows(reader, a, d + 1, order);
  }
  items.endList();
}

private record mapReader {
  forwarding var items;

  proc ref readKey(type keyType) throws {
    const key = items.readElement(string);
    return if keyType == string then key else fromJson(key, keyType);
  }
}

// An object's members may come in any order, so it is first cut into the text of each.
private record objectReader {
  var members: list(2 * string);

  proc init(reader) throws {
    init this;
    var items = reader.deserializer.open(reader, "{", "}");
    while items.hasMore() {
      const name = items.readElement(string);
      reader.readLiteral(":");
      members.pushBack((name, textOfValue(reader)));
    }
    items.endRecord();
  }

  proc readField(name: string, type fieldType) throws {
    var field: fieldType;
    readField(name, field);
    return field;
  }

  proc readField(name: string, ref field) throws {
    for (member, text) in members do
      if member == name && openStringReader(text, new jsonDeserializer()).read(field) then return;
    throw new IllegalArgumentError("field '" + name + "' not found");
  }

  proc endRecord() { }
  proc endClass() { }
}

// Up to the `,` or the `}` that ends a member.
private proc textOfValue(reader): string throws {
  var text: bytes, depth = 0;
  while skipBlanks(reader) {
    const next = byteOf(reader.chpl_hold().peek(): uint(8));
    if depth == 0 && (next == b"," || next == b"}") then break;
    depth += (next == b"[" || next == b"{"): int - (next == b"]" || next == b"}"): int;
    text += if next == b'"' then quoted(readQuoted(reader): bytes) else reader.readBytes(1);
  }
  return text.decode();
}
