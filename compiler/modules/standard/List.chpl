// Lists that grow at the end. An element keeps its address until one before it comes or goes.

use ChapelBuffer;

// Block k has room for `2 ** (k + firstBlockLog)` elements.
private param firstBlockLog = 3;

record list {
  type eltType;
  param parSafe = false;
  var _blocks: chpl_buffer(chpl_buffer(eltType));
  // The slots before `_start` are free, so that the first element comes and goes without a move.
  var _start, _size: int;
  var _lock: chpl_lockType(parSafe);

  proc init(type eltType, param parSafe = false) {
    this.eltType = eltType;
    this.parSafe = parSafe;
  }

  // From a list, an array, a range or an iterator.
  proc init(other, param parSafe = false) {
    this.eltType = elementType(other);
    this.parSafe = parSafe;
    init this;
    checkBounded(other);
    for x in other do pushBack(x);
  }

  proc init=(other) {
    this.eltType = if this.type.eltType == ? then elementType(other) else this.type.eltType;
    this.parSafe = if this.type.parSafe == ? then false else this.type.parSafe;
    init this;
    checkBounded(other);
    for x in other do pushBack(x);
  }

  proc deinit() {
    for i in 0..<_size do chpl_discard(chpl_boxAt(i));
    for block in 0..<_blocks.capacity do chpl_discard(_blocks.box(block));
  }
}

private proc elementType(other) type {
  if isRange(other) then return other.idxType;
  else if isDomain(other) then return index(other);
  else return other.eltType;
}

private proc checkBounded(other) {
  if isRange(other) && !other.isBounded() then
    compilerError("a list cannot take the indices of an unbounded range");
}

private proc isSequence(type t) param do
  return isArrayType(t) || isRangeType(t) || isSubtype(t, list(?));

inline proc list.chpl_slot(i: int) ref do return chpl_boxAt(i).value;

inline proc list.chpl_boxAt(i: int) ref {
  const shifted = _start + i + (1 << firstBlockLog), log = 63 - __primitive("math ctlz", shifted);
  return _blocks[log - firstBlockLog].box(shifted ^ 1 << log);
}

// Makes room for the indices below `size`.
proc ref list.chpl_reserve(size: int) {
  while (1 << (_blocks.capacity + firstBlockLog)) - (1 << firstBlockLog) < _start + size {
    const block = _blocks.capacity;
    _blocks.resize(block + 1);
    chpl_put(_blocks.box(block), new chpl_buffer(eltType, 1 << (block + firstBlockLog)));
  }
}

// Moves the elements from `at` on.
proc ref list.chpl_shift(at: int, distance: int) {
  for k in 0..<_size - at {
    const i = if distance > 0 then _size - 1 - k else at + k;
    chpl_relocate(chpl_boxAt(i + distance), chpl_boxAt(i));
  }
}

// Leaves `count` slots from `at` on without values.
proc ref list.chpl_openGap(at: int, count: int) {
  if at > 0 || _start < count {
    const spare = if at == 0 then _size / 2 else 0;
    chpl_reserve(_size + count + spare);
    chpl_shift(at, count + spare);
    _start += spare;
  } else {
    _start -= count;
  }
  _size += count;
}

proc ref list.chpl_takeOut(at: int) {
  var taken = chpl_take(chpl_boxAt(at));
  if at == 0 then _start += 1; else chpl_shift(at + 1, -1);
  _size -= 1;
  // Or else a queue would take ever more room.
  if at == 0 && _start > _size {
    chpl_shift(0, -_start);
    _start = 0;
  }
  return taken;
}

inline proc list.chpl_check(i: int) {
  if boundsChecking then
    __primitive("check", "halt reached - Invalid list index: {}", i: uint < _size: uint, i);
}

// Queries

inline proc list.size do return _size;
inline proc list.isEmpty() do return _size == 0;
inline proc list.indices do return 0..<_size;

inline proc list.this(i: int) ref {
  chpl_check(i);
  return chpl_slot(i);
}

proc list.first ref {
  if boundsChecking && isEmpty() then halt('Called "list.first" on an empty list.');
  return chpl_slot(0);
}

proc list.last ref {
  if boundsChecking && isEmpty() then halt('Called "list.last" on an empty list.');
  return chpl_slot(_size - 1);
}

proc list.getValue(i: int): eltType {
  const guard = chpl_guarding(_lock);
  return this[i];
}

proc list.getBorrowed(i: int) {
  const guard = chpl_guarding(_lock);
  return this[i].borrow();
}

proc list.contains(const x: eltType) do return find(x) >= 0;

// -1 if it is not there. An `end` of -1 is the last index.
proc list.find(const x: eltType, start = 0, end = -1) {
  const guard = chpl_guarding(_lock);
  if isEmpty() then return -1;
  if boundsChecking && (start < 0 || start >= _size) then
    halt('Start index for "list.find" out of bounds: ', start);
  if boundsChecking && end >= _size then halt('End index for "list.find" out of bounds: ', end);
  for i in start..(if end < 0 then _size - 1 else end) do
    if chpl_slot(i) == x then return i;
  return -1;
}

proc list.count(const x: eltType) {
  const guard = chpl_guarding(_lock);
  var count = 0;
  for element in this do count += element == x;
  return count;
}

proc list.toArray() {
  const guard = chpl_guarding(_lock);
  return for i in 0..<_size do chpl_slot(i);
}

iter list.these() ref {
  for i in 0..<_size do yield chpl_slot(i);
}

iter list.these(param tag: iterKind) where tag == iterKind.leader {
  for part in (0..<_size).these(tag) do yield part;
}

iter list.these(param tag: iterKind, followThis) ref where tag == iterKind.follower {
  for i in followThis(0) do yield this[i];
}

// Changes

// Returns the new element's index.
proc ref list.pushBack(in x: eltType) lifetime this < x {
  const guard = chpl_guarding(_lock);
  chpl_reserve(_size + 1);
  chpl_put(chpl_boxAt(_size), x);
  _size += 1;
  return _size - 1;
}

// Returns the new elements' indices.
proc ref list.pushBack(other) where isSequence(other.type) && other.type != eltType {
  const guard = chpl_guarding(_lock), start = _size;
  chpl_insertAll(start, other);
  return start..<_size;
}

proc ref list.chpl_insertAll(at: int, other) {
  checkBounded(other);
  // It may be this very list.
  var copies = new list(eltType);
  for x in other do copies.pushBack(x);
  if copies._size > 0 then chpl_openGap(at, copies._size);
  for i in copies.indices do chpl_relocate(chpl_boxAt(at + i), copies.chpl_boxAt(i));
  copies._size = 0;
}

// False if `idx` is not an index or the size.
proc ref list.insert(idx: int, in x: eltType) lifetime this < x {
  const guard = chpl_guarding(_lock);
  if idx < 0 || idx > _size then return false;
  chpl_openGap(idx, 1);
  chpl_put(chpl_boxAt(idx), x);
  return true;
}

proc ref list.insert(idx: int, other) where isSequence(other.type) && other.type != eltType {
  const guard = chpl_guarding(_lock);
  if idx < 0 || idx > _size then return false;
  chpl_insertAll(idx, other);
  return true;
}

proc ref list.replace(i: int, in x: eltType) lifetime this < x {
  const guard = chpl_guarding(_lock);
  if i < 0 || i >= _size then return false;
  chpl_slot(i) = x;
  return true;
}

proc ref list.update(i: int, updater) throws {
  const guard = chpl_guarding(_lock);
  return updater(i, this[i]);
}

proc ref list.popBack() {
  const guard = chpl_guarding(_lock);
  if isEmpty() then halt('Called "list.popBack" on an empty list.');
  _size -= 1;
  return chpl_take(chpl_boxAt(_size));
}

proc ref list.getAndRemove(idx: int) {
  const guard = chpl_guarding(_lock);
  if idx < 0 || idx >= _size then halt('Index for "list.getAndRemove" out of bounds: ', idx);
  return chpl_takeOut(idx);
}

// Removes the first `count` that equal `x`, or with 0 all of them. Returns how many that was.
proc ref list.remove(in x: eltType, count = 1) {
  const guard = chpl_guarding(_lock);
  if count == 1 && _size > 0 && chpl_slot(0) == x {
    chpl_takeOut(0);
    return 1;
  }
  var gone = 0;
  for i in 0..<_size {
    if (count <= 0 || gone < count) && chpl_slot(i) == x {
      chpl_discard(chpl_boxAt(i));
      gone += 1;
    } else {
      chpl_relocate(chpl_boxAt(i - gone), chpl_boxAt(i));
    }
  }
  _size -= gone;
  return gone;
}

proc ref list.clear() {
  const guard = chpl_guarding(_lock);
  for i in 0..<_size do chpl_discard(chpl_boxAt(i));
  (_start, _size) = (0, 0);
}

proc ref list.sort() {
  import Sort;
  Sort.sort(this);
}

proc ref list.sort(comparator) {
  import Sort;
  Sort.sort(this, comparator);
}

// Operators and text

operator =(ref target: list(?), const other) where isSequence(other.type) {
  var copy = new list(target.eltType);
  for x in other do copy.pushBack(x);
  target.clear();
  while target._size < copy._size do target.pushBack(chpl_take(copy.chpl_boxAt(target._size)));
  copy._size = 0;
}

operator :(other, type t: list(?)) where isSequence(other.type) {
  const made: t = other;
  return made;
}

operator ==(const a: list(?), const b: list(a.eltType, ?)) {
  if a.size != b.size then return false;
  for i in a.indices do
    if a[i] != b[i] then return false;
  return true;
}

operator !=(const a: list(?), const b: list(a.eltType, ?)) do return !(a == b);

proc list.hash() {
  use ChapelHash;
  var hash: uint = 1;
  for x in this do hash = 31 * hash + chpl_hash(x);
  return hash;
}

proc list.serialize(writer, ref serializer) throws {
  var elements = serializer.startList(writer, _size);
  for x in this do elements.writeElement(x);
  elements.endList();
}

proc ref list.deserialize(reader, ref deserializer) throws {
  var elements = deserializer.startList(reader);
  clear();
  while elements.hasMore() do pushBack(elements.readElement(eltType));
  elements.endList();
}

// The names of Chapel 1.28

proc ref list.append(in x) do return pushBack(x);
proc ref list.pop() do return popBack();
proc ref list.pop(idx: int) do return getAndRemove(idx);
proc const list.first() const ref do return this.first;
proc const list.last() const ref do return this.last;
