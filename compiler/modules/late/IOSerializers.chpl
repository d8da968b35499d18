// The default format, which is text.

public use IOArrays, IOBinary, IOValues;
private use IOScan, OS;

// Writing

record defaultSerializer {
  proc type chpl_isPlainText param do return true;

  proc serializeValue(writer, const val) throws do writer.withSerializer(this).write(val);

  proc startRecord(writer, name: string, size: int) throws do return open(writer, "(", ")");
  proc startClass(writer, name: string, size: int) throws do return open(writer, "{", "}");
  proc startTuple(writer, size: int) throws do
    return open(writer, "(", if size == 1 then ",)" else ")");
  proc startList(writer, size: int) throws do return open(writer, "[", "]");
  proc startMap(writer, size: int) throws do return open(writer, "{", "}");
  proc startArray(writer, size: int) do return new rowWriter(writer);

  proc open(writer, opener: string, closer: string) throws {
    writer.writeLiteral(opener);
    return new itemWriter(writer, closer);
  }
}

// Writes the fields or the elements of one value.
private record itemWriter {
  var writer;
  var closer: string;
  var count: chpl_itemCount;

  proc ref writeField(name: string, const field) throws do writeItem(name + " = ", field);
  proc ref writeElement(const element) throws do writeItem("", element);
  proc ref writeKey(const key) throws do writeItem("", key);

  proc writeValue(const val) throws {
    writer.writeLiteral(": ");
    writer.write(val);
  }

  proc ref writeItem(label_: string, const item) throws {
    writer.writeLiteral(if count.next() > 0 then ", " + label_ else label_);
    writer.write(item);
  }

  proc ref startClass(writer, name: string, size: int) do
    return new itemWriter(writer, "", count.ofParent());

  proc endClass() throws {
    count.handBack();
    endRecord();
  }

  proc endRecord() throws do writer.writeLiteral(closer);
  proc endTuple() throws do endRecord();
  proc endList() throws do endRecord();
  proc endMap() throws do endRecord();
}

// Spaces along the last dimension, and a line break for each dimension that starts again.
private record rowWriter {
  var writer;
  var depth, deepest: int;
  var isInRow: bool;

  proc ref startDim(size: int) throws {
    depth += 1;
    if depth <= deepest then writer.writeNewline(); else deepest = depth;
  }

  proc ref writeElement(const element) throws {
    if isInRow then writer.writeLiteral(" ");
    isInRow = true;
    writer.write(element);
  }

  proc ref endDim() do (depth, isInRow) = (depth - 1, false);
  proc endArray() { }
}

// Reading

record defaultDeserializer {
  proc type chpl_isPlainText param do return true;

  proc ref deserializeType(reader, type readType): readType throws {
    if isNilableClassType(readType) then if reader.matchLiteral("nil") then return nil: readType;
    if !isScalar(readType) then chpl_expectText(reader, readType);
    return chpl_readNew(reader, this, readType);
  }

  proc ref deserializeValue(reader, ref val: ?t): void throws {
    if isScalar(t) {
      const source = reader.chpl_hold();
      if source.offset == 0 then source.skipByteOrderMark();
      source.expectValue(val);
    } else {
      if isNilableClassType(t) then if reader.matchLiteral("nil") {
        val = nil;
        return;
      }
      if !chpl_holdsNothing(val) then chpl_expectText(reader, t);
      chpl_readInto(reader, this, val);
    }
  }

  proc startRecord(reader, name: string) throws do return chpl_openItems(reader, "(", ")");
  proc startClass(reader, name: string) throws do return chpl_openItems(reader, "{", "}");
  proc startTuple(reader) throws do return chpl_openItems(reader, "(", ")");
  proc startList(reader) throws do return chpl_openItems(reader, "[", "]");
  proc startMap(reader) throws do return chpl_openItems(reader, "{", "}");
  proc startArray(reader) do return new chpl_plainReader(reader);
}

private proc isScalar(type t) param do return isPrimitiveType(t) || isEnumType(t);

// Throws if only blanks are left, and otherwise leaves them.
proc chpl_expectText(reader, type t) throws {
  const source = reader.chpl_hold();
  if source.offset == 0 then source.skipByteOrderMark();
  source.mark();
  source.skipBlanks();
  if source.peek() < 0 then source.commit(); else source.revert();
  if source.isAtEnd() then throw new EofError("while reading " + t: string + source.whereFrom());
}

proc chpl_openItems(reader, opener: string, closer: string) throws {
  reader.readLiteral(opener);
  return new chpl_itemReader(reader, closer);
}

// Reads the fields or the elements of one value, which commas separate.
record chpl_itemReader {
  var reader;
  var closer: string;
  var count: chpl_itemCount;

  proc ref readField(name: string, ref field) throws {
    startField(name);
    readItem(field);
  }

  proc ref readField(name: string, type fieldType): fieldType throws {
    startField(name);
    return newItem(fieldType);
  }

  proc ref readElement(ref element) throws {
    separate();
    readItem(element);
  }

  proc ref readElement(type eltType): eltType throws {
    separate();
    return newItem(eltType);
  }

  proc ref readKey(ref key) throws {
    separate();
    readItem(key, ":");
  }

  proc ref readKey(type keyType) throws {
    separate();
    return newItem(keyType, ":");
  }

  proc readValue(ref value) throws {
    reader.readLiteral(":");
    readItem(value);
  }

  proc readValue(type valType): valType throws {
    reader.readLiteral(":");
    return newItem(valType);
  }

  proc hasMore() throws {
    reader.mark();
    defer reader.revert();
    return !reader.matchLiteral(closer);
  }

  proc ref startClass(reader, name: string) do
    return new chpl_itemReader(reader, closer, count.ofParent());

  proc endClass() throws do if !count.handBack() then endRecord();
  proc endRecord() throws do reader.readLiteral(closer);
  proc endList() throws do endRecord();
  proc endMap() throws do endRecord();

  proc endTuple() throws {
    if count.items == 1 then reader.matchLiteral(",");
    endRecord();
  }

  proc ref separate() throws do if count.next() > 0 then reader.readLiteral(",");

  proc ref startField(name: string) throws {
    separate();
    for literal in (name, "=") do reader.readLiteral(literal);
  }

  proc isBare(type t) param do
    return isSubtype(t, chpl_text) && reader.deserializerType == defaultDeserializer;

  proc readItem(ref item, separator = ",") throws {
    if isBare(item.type) then item = newItem(item.type, separator);
    else if !reader.read(item) then throw new EofError();
  }

  proc newItem(type t, separator = ",") throws {
    if isBare(t) then return readBare(reader.chpl_hold().input, t, separator, closer);
    else return reader.read(t);
  }
}

// A string has no quotes, so it ends at what follows any item.
private proc readBare(input, type t, separator: string, closer: string) throws {
  input.skipBlanks();
  var size = 0;
  while input.peek(size) >= 0 && !input.holds("\n", size) && !input.holds(closer, size) &&
        !(input.holds(separator, size) &&
          (input.peek(size + 1) <= " ".toByte() || input.holds(closer, size + 1))) do
    size += 1;
  const text = input.textOf(t, size);
  input.skip(size);
  return text.strip(leading = false);
}
