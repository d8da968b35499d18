// How records, tuples and objects are written and read in any format, unless they say otherwise.

use IOArrays, OS;

// How many items of a value have gone by. The part of an object that is its parent's has a count of
// its own, which it hands back.
record chpl_itemCount {
  var items: int;
  var outer: __primitive("pointer type", int);

  inline proc ref next() {
    items += 1;
    return items - 1;
  }

  proc ref ofParent() do return new chpl_itemCount(items, __primitive("escaping address", items));

  // Whether it is a parent's.
  proc handBack() {
    const isParents = __primitive("convert", outer, int) != 0;
    if isParents then __primitive("dereference", outer, 0) = items;
    return isParents;
  }
}

// Whether a serializer or a deserializer writes as `writeln` does, numbers apart.
proc chpl_isPlain(type format) param do
  return __primitive("has member", format, "chpl_isPlainText");

// A class inherits these methods only from `Error`. Any other without one of its own has its
// parent deal with the parent's fields.
proc chpl_declares(type t, param method: string) param {
  if !isClassType(t) || isSubtype(t: borrowed, borrowed Error) then
    return __primitive("has member", t, method);
  else if t == borrowed RootClass then return false;
  else return __primitive("has method", t, method) ||
              __primitive("has member", t, method) &&
              !__primitive("has member", parentOf(t), method);
}

private proc parentOf(type t) type do return __primitive("zero", t).super.type;

// Without its management and its generic arguments.
private proc nameOf(type t) {
  const name = if isClassType(t) then (t: borrowed): string else t: string;
  const start = if isClassType(t) then "borrowed ".size else 0;
  var end = start;
  while end < name.numBytes && name.chpl_byte(end) != "(".toByte() do end += 1;
  return name.chpl_between(start, end);
}

// Writing

// What a serializer does with any value but a number, a bool, an enum's constant, text or `nil`.
proc chpl_writeParts(writer, ref serializer, const val: ?t): void throws {
  if isClassType(t) then writeObject(val!: borrowed, writer, serializer);
  else if isSubtype(t, _iteratorRecord) then writeYielded(writer, serializer, val);
  else if isAtomicType(t) then writer.write(val.read());
  else if t == locale then writer.write(chpl_takeText(chpl_textOf(val)));
  else if t != nothing then val.serialize(writer, serializer);
}

private proc writeYielded(writer, ref serializer, lazy) throws {
  const all = lazy;
  var elements = if chpl_isPlain(serializer.type) then serializer.startArray(writer, all.size)
                 else serializer.startList(writer, all.size);
  for element in all do elements.writeElement(element);
  if chpl_isPlain(serializer.type) then elements.endArray(); else elements.endList();
}

proc _tuple.serialize(writer, ref serializer) throws {
  var elements = serializer.startTuple(writer, this.size);
  for param i in 0..<this.size do elements.writeElement(this(i));
  elements.endTuple();
}

pragma "last resort"
proc (record).serialize(writer, ref serializer) throws where !writer.chpl_inText do
  chpl_writeFields(writer, serializer, this);

pragma "last resort"
pragma "dispatch"
proc (borrowed class).serialize(writer, ref serializer): void throws do
  writeAsItsClass(this, writer, serializer);

pragma "dispatch"
private proc writeObject(object: borrowed class, writer, ref serializer): void throws do
  writeAsItsClass(object, writer, serializer);

private proc writeAsItsClass(object, writer, ref serializer): void throws {
  if chpl_declares(object.type, "serialize") then object.serialize(writer, serializer);
  else chpl_writeFields(writer, serializer, object);
}

proc chpl_writeFields(writer, ref serializer, const ref x: record) throws {
  param parts = __primitive("part count", x.type) - isUnion(x);
  const size = if isUnion(x) then (x.chpl_active >= 0): int else fieldCount(x, 0);
  var fields = serializer.startRecord(writer, nameOf(x.type), size);
  for param i in 0..<parts do
    if !isUnion(x) || x.chpl_active == i then writeField(fields, x, i);
  fields.endRecord();
}

proc chpl_writeFields(writer, ref serializer, object: borrowed class): void throws {
  const ref own = __primitive("object", object);
  var fields = serializer.startClass(writer, nameOf(object.type), fieldCount(own, 1));
  if hasParent(object.type) {
    if chpl_declares(object.super.type, "serialize") then object.super.serialize(writer, fields);
    else chpl_writeFields(writer, fields, object.super);
  }
  for param i in 1..<__primitive("part count", own.type) do writeField(fields, own, i);
  fields.endClass();
}

private proc hasParent(type t) param {
  if t == borrowed RootClass then return false;
  else return parentOf(t) != borrowed RootClass;
}

// Those that hold nothing are left out.
private proc fieldCount(const ref x, param first: int) {
  var count = 0;
  for param i in first..<__primitive("part count", x.type) do
    count += __primitive("part", x, i).type != nothing;
  return count;
}

private inline proc writeField(ref fields, const ref x, param i: int) throws do
  if __primitive("part", x, i).type != nothing then
    fields.writeField(__primitive("field name", x.type, i), __primitive("part", x, i));

// Reading

proc chpl_holdsNothing(const ref val) {
  if isArray(val) then return val.size == 0;
  else if isRecord(val) then return __primitive("part count", val.type) == 0;
  else return val.type == nothing;
}

private proc hasReadingInitializer(type t, reader, ref deserializer) param {
  if !isRecordType(t) && !isClassType(t) then return false;
  else return __primitive("initializer resolves", t, reader = reader, deserializer = deserializer);
}

private proc notNil(type t) type do return if isClassType(t) then t: class else t;

// A `t` that is not `nil`. Once it has begun, the end of the input is a mistake.
proc chpl_readNew(reader, ref deserializer, type t): t throws where isClassType(t) do
  return readNewObject(reader, deserializer, t: class): t;

proc chpl_readNew(reader, ref deserializer, type t) throws {
  if hasReadingInitializer(t, reader, deserializer) || needsBuilding(t) {
    return build(reader, deserializer, t);
  } else if isArrayType(t) && !hasDefault(t) {
    chpl_unsupported("reading a new array of '", t.eltType: string, "', which has no default");
  } else {
    var value: t;
    deserializer.deserializeValue(reader, value);
    return value;
  }
}

private proc readNewObject(reader, ref deserializer, type t): t throws {
  if isBorrowedClassType(t) then
    compilerError("reading borrowed class types is not supported: '", t: string, "'");
  if hasReadingInitializer(t, reader, deserializer) || needsBuilding(t) {
    return build(reader, deserializer, t);
  } else {
    var object = new (t: owned)();
    chpl_readInto(reader, deserializer, object);
    if isUnmanagedClassType(t) then return owned.release(object); else return object;
  }
}

// Whether it must be made from its parts. Any other is made and then filled, copying no array.
private proc needsBuilding(type t) param {
  if isTupleType(t) then return !hasDefault(t);
  else if !isRecordType(t) && !isClassType(t) || __primitive("has member", t, "deserialize") then
    return false;
  else if isClassType(t) then return !startsEmpty(t: borrowed) || hasPostinit(t: borrowed);
  else return !hasDefault(t) || __primitive("has method", t, "postinit");
}

private proc hasDefault(type t) param {
  if isArrayType(t) then return hasDefault(t.eltType); else return __primitive("has default", t);
}

// Whether `new t()` works.
private proc startsEmpty(type t) param {
  if t == borrowed RootClass then return true;
  else if __primitive("has method", t, "init") then return __primitive("initializer resolves", t);
  else return haveDefaults(__primitive("object", __primitive("zero", t)), 1) &&
              startsEmpty(parentOf(t));
}

private proc hasPostinit(type t) param {
  if t == borrowed RootClass then return false;
  else return __primitive("has method", t, "postinit") || hasPostinit(parentOf(t));
}

private proc haveDefaults(const ref fields, param first: int) param {
  for param i in first..<__primitive("part count", fields.type) do
    if !hasDefault(__primitive("part", fields, i).type) then return false;
  return true;
}

private proc build(reader, ref deserializer, type t): t throws {
  try {
    if hasReadingInitializer(t, reader, deserializer) {
      return new t(reader = reader, deserializer = deserializer);
    } else if isTupleType(t) {
      var elements = deserializer.startTuple(reader);
      var value = readElements(elements, t, 0);
      elements.endTuple();
      return value;
    } else if isClassType(t) {
      var source = new fieldSource(deserializer.startClass(reader, nameOf(t)));
      type owner = if isUnmanagedClassType(t) then t: owned else t;
      var object = __primitive("construct from", owner, source);
      source.fields.endClass();
      if isUnmanagedClassType(t) then return owned.release(object); else return object;
    } else {
      var source = new fieldSource(deserializer.startRecord(reader, nameOf(t)));
      var value = __primitive("construct from", t, source);
      source.fields.endRecord();
      return value;
    }
  } catch end: EofError {
    throw new UnexpectedEofError("while reading " + t: string);
  }
}

private record fieldSource {
  var fields;

  proc ref readField(name: string, type t): t throws {
    if t == nothing then return none; else return fields.readField(name, t);
  }
}

private proc readElements(ref elements, type t, param i: int) throws {
  var first = elements.readElement(t(i));
  if i == t.size - 1 then return (first,);
  else return (first, (...readElements(elements, t, i + 1)));
}

// What a deserializer does with any variable but a number, a bool, an enum, text or `nil`.
proc chpl_readInto(reader, ref deserializer, ref val: ?t): void throws {
  if isNilableClassType(t) then if val == nil {
    if isBorrowedClassType(t) then throw new IllegalArgumentError("cannot read into a nil class");
    else val = chpl_readNew(reader, deserializer, t);
    return;
  }
  try {
    if !isBorrowedClassType(t) && hasReadingInitializer(notNil(t), reader, deserializer) &&
       !__primitive("has member", t, "deserialize") then
      val = chpl_readNew(reader, deserializer, t);
    else if isClassType(t) then readObject(val!: borrowed, reader, deserializer);
    else if isAtomicType(t) then val.write(reader.read(val.read().type));
    else if t != nothing then val.deserialize(reader, deserializer);
  } catch end: EofError {
    throw new UnexpectedEofError("while reading " + t: string);
  }
}

proc ref _tuple.deserialize(reader, ref deserializer) throws {
  var elements = deserializer.startTuple(reader);
  for param i in 0..<this.size do elements.readElement(this(i));
  elements.endTuple();
}

pragma "last resort"
proc ref (record).deserialize(reader, ref deserializer) throws do
  chpl_readFields(reader, deserializer, this);

pragma "last resort"
pragma "dispatch"
proc (borrowed class).deserialize(reader, ref deserializer): void throws do
  readAsItsClass(this, reader, deserializer);

pragma "dispatch"
private proc readObject(object: borrowed class, reader, ref deserializer): void throws do
  readAsItsClass(object, reader, deserializer);

private proc readAsItsClass(object, reader, ref deserializer): void throws {
  if chpl_declares(object.type, "deserialize") then object.deserialize(reader, deserializer);
  else chpl_readFields(reader, deserializer, object);
}

proc chpl_readFields(reader, ref deserializer, ref x: record) throws {
  if isUnion(x) then chpl_unsupported("reading a union");
  var fields = deserializer.startRecord(reader, nameOf(x.type));
  for param i in 0..<__primitive("part count", x.type) do readField(fields, x, i);
  fields.endRecord();
}

proc chpl_readFields(reader, ref deserializer, object: borrowed class): void throws {
  var fields = deserializer.startClass(reader, nameOf(object.type));
  if hasParent(object.type) {
    if chpl_declares(object.super.type, "deserialize") then
      object.super.deserialize(reader, fields);
    else chpl_readFields(reader, fields, object.super);
  }
  ref own = __primitive("object", object);
  for param i in 1..<__primitive("part count", own.type) do readField(fields, own, i);
  fields.endClass();
}

private inline proc readField(ref fields, ref x, param i: int) throws do
  if __primitive("part", x, i).type != nothing then
    fields.readField(__primitive("field name", x.type, i), __primitive("part", x, i));
