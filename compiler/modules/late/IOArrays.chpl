// How ranges, domains and arrays are written and read in any format.

use CTypes, IOBinary, IOFile, IOValues, OS;

// Ranges. As binary data one is its bounds, stride and alignment, and in most formats a string.

proc range.serialize(writer, ref serializer) throws {
  if chpl_isPlain(serializer.type) {
    writer.writeLiteral(this: string);
  } else if isSubtype(serializer.type, binarySerializer(?)) {
    if !isBounded() then compilerError("only a bounded range can be written as binary data");
    writer.write(low, high, stride, alignment);
  } else {
    writer.write(this: string);
  }
}

proc ref range.deserialize(reader, ref deserializer) throws {
  if chpl_isPlain(deserializer.type) {
    this = scanRange(reader, this.type);
  } else if isSubtype(deserializer.type, binaryDeserializer(?)) {
    if !isBounded() then compilerError("only a bounded range can be read from binary data");
    const (low, high, step, _) = reader.read(idxType, idxType, stride.type, idxType);
    this = fitted(stepped(low..high, step), this.type);
  } else {
    const text = reader.read(string), inner = openStringReader(text + ";");
    this = scanRange(inner, this.type);
    if inner.readAll(string).strip() != ";" then
      throw new BadFormatError("'" + text + "' is no range");
  }
}

private proc scanRange(reader, type t) throws {
  var r: range(t.idxType, t.bounds, strideKind.any);
  if r.hasLowBound() then r._low = chpl_number(reader.read(r.idxType));
  reader.readLiteral("..");
  if r.hasHighBound() {
    const isOpen = reader.matchLiteral("<");
    r._high = chpl_number(reader.read(r.idxType)) - isOpen;
  }
  if reader.matchLiteral(" by ") then r = stepped(r, reader.read(int));
  if reader.matchLiteral(" align ") then r = r align reader.read(r.idxType);
  return fitted(r, t);
}

private proc stepped(r: range(?), step: int) throws {
  type strideType = chpl_strideType(r.idxType);
  if step == 0 || step <= min(strideType) || step > max(strideType) then
    throw new BadFormatError("a range cannot have the stride " + step: string);
  return r by step: strideType;
}

private proc fitted(r: range(?), type t) throws {
  try {
    return r.tryCast(t);
  } catch {
    throw new BadFormatError("a " + t: string + " cannot have the stride " + r.stride: string);
  }
}

// Domains. Outside plain text, one is a list of its ranges, or of its indices if it is irregular.

proc domain.serialize(writer, ref serializer) throws {
  if chpl_isPlain(serializer.type) {
    writer.writeLiteral(this: string);
  } else {
    var items = serializer.startList(writer, if isRectangular() then rank else size);
    if isRectangular() then for r in dims() do items.writeElement(r);
    else for i in inOrder(this) do items.writeElement(i);
    items.endList();
  }
}

// The indices of a sparse domain come in the same order on any number of locales.
private iter inOrder(d: domain(?)) {
  if d.isSparse() && d.chpl_isDealt then for i in d.sorted() do yield i;
  else for i in d do yield i;
}

proc ref domain.deserialize(reader, ref deserializer) throws {
  param isPlain = chpl_isPlain(deserializer.type);
  var items = if isPlain then deserializer.startMap(reader) else deserializer.startList(reader);
  if isRectangular() {
    var ranges = dims();
    for param d in 0..<rank do items.readElement(ranges(d));
    items.endList();
    this = ranges;
  } else {
    use List;
    var found: list(fullIdxType);
    while items.hasMore() {
      // As text, no commas separate the indices of a sparse domain.
      found.pushBack(if isPlain && isSparse() then reader.read(fullIdxType)
                     else items.readElement(fullIdxType));
      if isSparse() then if !parentDom.contains(found.last) then
        throw new BadFormatError("the index " + chpl_takeText(chpl_textOf(found.last)) +
                                 " is outside " + parentDom: string);
    }
    items.endList();
    clear();
    this += found;
  }
}

// Arrays. One is read in the shape that it has. Its elements go in the rising order of its indices,
// which is that of a slice by its own ranges.

proc _array.serialize(writer, ref serializer) throws {
  if this.isAssociative() && !chpl_isPlain(serializer.type) {
    var pairs = serializer.startMap(writer, this.size);
    for key in this.domain {
      pairs.writeKey(key);
      pairs.writeValue(this[key]);
    }
    pairs.endMap();
    return;
  }
  var items = serializer.startArray(writer, this.size);
  if this.isIrregular() {
    items.startDim(this.size);
    for i in inOrder(this.domain) do items.writeElement(this[i]);
    items.endDim();
  } else if takesBlocks(items, "writeBulkElements", this.eltType) {
    for block in chpl_blocksOf(this) do items.writeBulkElements(block.data, block.size);
  } else if this.size == 0 {
    walkEmpty(items, this.shape, 0, writing = true);
  } else {
    const shape = this.shape;
    for (element, order) in zip(this[(...this.dims())], 0..) {
      for d in this.rank - startingAt(order, shape)..<this.rank do items.startDim(shape(d));
      items.writeElement(element);
      for 1..startingAt(order + 1, shape) do items.endDim();
    }
  }
  items.endArray();
}

proc ref _array.deserialize(reader, ref deserializer) throws {
  if this.isAssociative() && !chpl_isPlain(deserializer.type) then
    return readPairs(reader, deserializer, this);
  var items = deserializer.startArray(reader);
  if this.isIrregular() {
    items.startDim();
    for i in inOrder(this.domain) do items.readElement(this[i]);
    items.endDim();
  } else if takesBlocks(items, "readBulkElements", this.eltType) {
    for block in chpl_blocksFor(this) do items.readBulkElements(block.data, block.size);
  } else if this.size == 0 {
    walkEmpty(items, this.shape, 0, writing = false);
  } else {
    const shape = this.shape;
    for (element, order) in zip(this[(...this.dims())], 0..) {
      for 1..startingAt(order, shape) do items.startDim();
      items.readElement(element);
      for 1..startingAt(order + 1, shape) do items.endDim();
    }
  }
  items.endArray();
}

private proc readPairs(reader, ref deserializer, ref a: []) throws {
  var pairs = deserializer.startMap(reader);
  for 1..a.size {
    const key = pairs.readKey(a.idxType);
    if !a.domain.contains(key) then
      throw new BadFormatError("the array has no index " + chpl_takeText(chpl_textOf(key)));
    pairs.readValue(a[key]);
  }
  pairs.endMap();
}

private proc takesBlocks(ref items, param method: string, type t) param {
  if !isNumericType(t) && t != bool then return false;
  else return __primitive("method resolves", items, method, new c_ptr(t), 0);
}

// How many dimensions, counted from the last, start at the element with this number.
private inline proc startingAt(order: int, shape) {
  var count = 0, run = 1;
  for param d in 0..<shape.size by -1 {
    run *= shape(d);
    count += order % run == 0;
  }
  return count;
}

private proc walkEmpty(ref items, shape, param d: int, param writing: bool) throws {
  if writing then items.startDim(shape(d)); else items.startDim();
  if d < shape.size - 1 then for 1..shape(d) do walkEmpty(items, shape, d + 1, writing);
  items.endDim();
}

// Blocks of numbers. They are copied through the host's memory, from wherever the array is.

private param blockBytes = 1 << 20;

record chpl_block {
  var data;
  var size: int;
}

// Slices whose elements follow one another, as the ranges that select them.
private iter slabsOf(a: []) {
  if a.size == 0 then return;
  const shape = a.shape;
  var steps, counts: a.rank * int, room = blockBytes / c_sizeof(a.eltType): int, total = 1;
  for param d in 0..<a.rank by -1 {
    steps(d) = max(1, min(room, shape(d)));
    counts(d) = (shape(d) - 1) / steps(d) + 1;
    (room, total) = (room / shape(d), total * counts(d));
  }
  for number in 0..<total {
    var ranges = a.dims(), rest = number;
    for param d in 0..<a.rank by -1 {
      const first = rest % counts(d) * steps(d), count = min(steps(d), shape(d) - first);
      ranges(d) = ranges(d) # (first + count) # -count;
      rest /= counts(d);
    }
    yield ranges;
  }
}

// A task on a GPU would make its arrays there, out of the reach of the host's code.
private proc roomFor(part: []) {
  var ranges: part.rank * range;
  for param d in 0..<part.rank do ranges(d) = 0..<part.shape(d);
  var room: owned holder(part.eltType, part.rank)?;
  on here.parent do room = new holder(part.eltType, part.rank, {(...ranges)});
  return room;
}

private class holder {
  type eltType;
  param rank: int;
  const indices: domain(rank);
  var elements: [indices] eltType;

  proc block do return new chpl_block(c_ptrTo(elements), elements.size);
}

iter chpl_blocksOf(const a: []) {
  const ref rising = a[(...a.dims())];
  for ranges in slabsOf(rising) {
    const room = roomFor(rising[(...ranges)]);
    room!.elements = rising[(...ranges)];
    yield room!.block;
  }
}

// What the loop puts in each goes into `a`. With `keeping`, each starts with the elements of `a`.
iter chpl_blocksFor(ref a: [], keeping = false) {
  ref rising = a[(...a.dims())];
  for ranges in slabsOf(rising) {
    const room = roomFor(rising[(...ranges)]);
    if keeping then room!.elements = rising[(...ranges)];
    yield room!.block;
    rising[(...ranges)] = room!.elements;
  }
}
