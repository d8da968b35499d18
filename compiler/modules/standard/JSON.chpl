// Writing and reading JSON. A record is an object; a tuple, a list, a set or an array is a list.

use IO, IOScan, List;

type jsonWriter = fileWriter(serializerType = jsonSerializer, ?);
type jsonReader = fileReader(deserializerType = jsonDeserializer, ?);

proc toJson(const arg): string throws do return chpl_serialized(new jsonSerializer(), arg).decode();

proc fromJson(jsonString: string, type loadAs) throws do
  return openStringReader(jsonString, deserializer = new jsonDeserializer()).read(loadAs);

// The characters that are written with a backslash, and the letter that follows it for each.
private param escaped = b"\"\\\b\f\n\r\t", letters = b"\"\\bfnrt";
private param quote = 0x22, backslash = 0x5C;

private proc positionIn(param choices: bytes, byte: int) {
  for param i in 0..<choices.size do
    if byte == choices.byte(i) then return i;
  return -1;
}

// Writing

record jsonSerializer {
  proc ref serializeValue(writer, const val: ?t) throws {
    if isSubtype(t, chpl_text) || isEnumType(t) then writer.writeLiteral(quoted(val: bytes));
    else if isRealType(t) then writer.writef("%er", val);
    else if isImagType(t) then writer.writef("%em", val);
    else if isComplexType(t) then writer.writef("%ez", val);
    else if isIntegralType(t) || t == bool then writer.writeLiteral(val: string);
    else if t == nil.type then writer.writeLiteral("null");
    else if isClassType(t) && val == nil then writer.writeLiteral("null");
    else chpl_writeParts(writer, this, val);
  }

  proc startRecord(writer, name: string, size: int) throws do return open(writer, "{", "}");
  proc startClass(writer, name: string, size: int) throws do return open(writer, "{", "}");
  proc startTuple(writer, size: int) throws do return open(writer, "[", "]");
  proc startList(writer, size: int) throws do return open(writer, "[", "]");
  proc startMap(writer, size: int) throws do return open(writer, "{", "\n}");
  proc startArray(writer, size: int) do return new rowWriter(writer);

  proc open(writer, opener: string, closer: string) throws {
    writer.writeLiteral(opener);
    return new itemWriter(writer, closer);
  }
}

private proc quoted(text: bytes) {
  var result = b'"';
  for byte in text.bytes() {
    const known = positionIn(escaped, byte);
    if known >= 0 then result.appendByteValues(backslash, letters[known]);
    else if byte < 0x20 then result += "\\u%04xu".chpl_format(byte): bytes;
    else result.appendByteValues(byte);
  }
  return result + b'"';
}

private record itemWriter {
  var writer;
  var closer: string;
  var count: chpl_itemCount;

  proc ref separate() throws do if count.next() > 0 then writer.writeLiteral(", ");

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

  proc ref startClass(writer, name: string, size: int) do
    return new itemWriter(writer, "", count.ofParent());

  proc endClass() throws do if !count.handBack() then endRecord();
  proc endRecord() throws do writer.writeLiteral(closer);
  proc endTuple() throws do endRecord();
  proc endList() throws do endRecord();
  proc endMap() throws do endRecord();
}

// A list for each dimension, with each row on a line of its own.
private record rowWriter {
  var writer;
  var depth: int;
  // What the innermost open list has so far.
  var hasItems, hasRows: bool;

  proc ref startDim(size: int) throws {
    if depth > 0 then writer.writeLiteral((if hasItems then ",\n" else "\n") + " " * depth);
    writer.writeLiteral("[");
    (depth, hasItems, hasRows) = (depth + 1, false, false);
  }

  proc ref writeElement(const element) throws {
    if hasItems then writer.writeLiteral(", ");
    hasItems = true;
    writer.write(element);
  }

  proc ref endDim() throws {
    writer.writeLiteral(if hasRows then "\n" + " " * (depth - 1) + "]" else "]");
    (depth, hasItems, hasRows) = (depth - 1, true, true);
  }

  proc endArray() { }
}

// Reading

record jsonDeserializer {
  proc ref deserializeType(reader, type readType): readType throws {
    chpl_expectText(reader, readType);
    if isNilableClassType(readType) then if reader.matchLiteral("null") then return nil: readType;
    return chpl_readNew(reader, this, readType);
  }

  proc ref deserializeValue(reader, ref val: ?t): void throws {
    if isNumericType(t) || t == bool {
      var usual: defaultDeserializer;
      usual.deserializeValue(reader, val);
      return;
    }
    chpl_expectText(reader, t);
    if isNilableClassType(t) then if reader.matchLiteral("null") {
      val = nil;
      return;
    }
    if t == bytes {
      val = readQuoted(reader.chpl_hold().input);
    } else if t == string {
      val = readQuoted(reader.chpl_hold().input).decode();
    } else if isEnumType(t) {
      const name = reader.read(string);
      if !chpl_parse(name, val) then throw new BadFormatError(t: string + " has no '" + name + "'");
    } else {
      chpl_readInto(reader, this, val);
    }
  }

  proc startRecord(reader, name: string) throws do return openObject(reader);
  proc startClass(reader, name: string) throws do return openObject(reader);
  proc startTuple(reader) throws do return chpl_openItems(reader, "[", "]");
  proc startList(reader) throws do return chpl_openItems(reader, "[", "]");
  proc startMap(reader) throws do return new mapReader(chpl_openItems(reader, "{", "}"));
  proc startArray(reader) do return new rowReader(new chpl_plainReader(reader));
}

private proc nextByte(input) throws {
  if input.isAtEnd() then throw new UnexpectedEofError("in a JSON value" + input.whereFrom());
  return input.next(uint(8)): int;
}

private proc readQuoted(input): bytes throws {
  input.expect('"');
  var text: bytes;
  while true {
    const byte = nextByte(input);
    if byte == quote then break;
    if byte == backslash then text += readEscape(input); else text.appendByteValues(byte);
  }
  return text;
}

private proc readEscape(input): bytes throws {
  const letter = nextByte(input), known = positionIn(letters, letter);
  if known >= 0 then return escaped[known..known];
  if letter == "/".toByte() then return b"/";
  if letter != "u".toByte() then throw new BadFormatError("an unknown escape" + input.whereFrom());
  var code = readCodeUnit(input);
  // A pair of surrogates, as in UTF-16.
  if code >> 11 == 0xD800 >> 11 {
    const second = if code < 0xDC00 && input.match("\\u", false) then readCodeUnit(input) else 0;
    if second >> 10 != 0xDC00 >> 10 then
      throw new BadFormatError("half of a surrogate pair" + input.whereFrom());
    code = 0x10000 + ((code & 0x3FF) << 10) + (second & 0x3FF);
  }
  return codepointToString(code: int(32)): bytes;
}

private proc readCodeUnit(input) throws {
  var code = 0;
  for 1..4 {
    const byte = nextByte(input);
    const digit = max(positionIn(b"0123456789abcdef", byte), positionIn(b"0123456789ABCDEF", byte));
    if digit < 0 then throw new BadFormatError("'\\u' needs four digits" + input.whereFrom());
    code = 16 * code + digit;
  }
  return code;
}

private record rowReader {
  var items;
  var hasItems: bool;

  proc ref separate() throws {
    if hasItems then items.reader.readLiteral(",");
    hasItems = true;
  }

  proc ref startDim() throws {
    separate();
    items.reader.readLiteral("[");
    hasItems = false;
  }

  proc ref readElement(ref element) throws {
    separate();
    items.readElement(element);
  }

  proc ref readElement(type eltType): eltType throws {
    separate();
    return items.readElement(eltType);
  }

  proc ref endDim() throws {
    items.reader.readLiteral("]");
    hasItems = true;
  }

  proc endArray() { }
}

private record mapReader {
  var items;

  proc hasMore() throws do return items.hasMore();
  proc readValue(ref value) throws do items.readValue(value);
  proc readValue(type valType): valType throws do return items.readValue(valType);
  proc endMap() throws do items.endMap();
  proc ref readKey(ref key) throws do key = readKey(key.type);

  proc ref readKey(type keyType) throws {
    const key = items.readElement(string);
    return if keyType == string then key else fromJson(key, keyType);
  }
}

// An object's members may come in any order, so this first finds where each value starts and ends.
// That leaves the whole object in the reader's buffer.
private proc openObject(reader) throws {
  const source = reader.chpl_hold(), input = source.input;
  var object = new objectReader(reader);
  input.mark();
  defer input.revert();
  var items = chpl_openItems(reader, "{", "}");
  while items.hasMore() {
    const name = items.readElement(string);
    input.expect(":");
    const start = input.offset;
    skipValue(input);
    object.members.pushBack((name, start, input.offset));
  }
  items.endRecord();
  object.end = input.offset;
  return object;
}

// Up to the `,` or the `}` that ends a member.
private proc skipValue(input) throws {
  var depth = 0;
  while depth > 0 || positionIn(b",}]", input.peek()) < 0 {
    const byte = nextByte(input);
    depth += (positionIn(b"[{", byte) >= 0): int - (positionIn(b"]}", byte) >= 0): int;
    if byte == quote {
      do {
        const inner = nextByte(input);
        if inner == backslash then nextByte(input);
      } while inner != quote;
    }
  }
}

private record objectReader {
  var reader;
  var members: list((string, int, int));
  var end: int;
  // Whether it reads the part of an object that is its parent's.
  var isParents: bool;

  proc readField(name: string, ref field) throws {
    const stop = goToMember(name);
    if !reader.read(field) then throw new EofError();
    expectEnd(name, stop);
  }

  proc readField(name: string, type fieldType): fieldType throws {
    const stop = goToMember(name);
    var field = reader.read(fieldType);
    expectEnd(name, stop);
    return field;
  }

  proc startClass(reader, name: string) do return new objectReader(reader, members, end, true);
  proc endClass() throws do if !isParents then endRecord();
  proc endRecord() throws do reader.chpl_hold().goTo(end);

  // The last of that name counts. Returns where its value ends.
  proc goToMember(name: string) throws {
    for i in 0..<members.size by -1 do
      if members[i](0) == name {
        reader.chpl_hold().goTo(members[i](1));
        return members[i](2);
      }
    throw new IllegalArgumentError("field '" + name + "' not found.");
  }

  proc expectEnd(name: string, stop: int) throws {
    const source = reader.chpl_hold();
    source.skipBlanks();
    if source.offset != stop then
      throw new BadFormatError("in the field '" + name + "'" + source.whereFrom());
  }
}
