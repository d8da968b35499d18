// Sets, which are walked in the order that their elements came.

use ChapelBuffer, ChapelEntries, ChapelHash;

record set {
  type eltType;
  param parSafe = false;
  var resizeThreshold = 0.5;
  var _table: chpl_table(eltType, nothing);
  var _lock: chpl_lockType(parSafe);

  proc init(type eltType, param parSafe = false, resizeThreshold = 0.5, initialCapacity = 16) {
    this.eltType = eltType;
    this.parSafe = parSafe;
    this.resizeThreshold = chpl_thresholdOf(resizeThreshold);
  }

  proc init(type eltType, resizeThreshold: real, initialCapacity = 16) do
    this.init(eltType, false, resizeThreshold, initialCapacity);

  proc init(type eltType, iterable, resizeThreshold: real, initialCapacity = 16)
  where mayIterate(iterable.type) do
    this.init(eltType, iterable, false, resizeThreshold, initialCapacity);

  proc init(type eltType, iterable, param parSafe = false, resizeThreshold = 0.5,
            initialCapacity = 16) where mayIterate(iterable.type) {
    this.init(eltType, parSafe, resizeThreshold, initialCapacity);
    for x in iterable do add(x);
  }

  proc init=(const ref other: set(?)) {
    this.eltType = other.eltType;
    this.parSafe = if this.type.parSafe == ? then other.parSafe else this.type.parSafe;
    resizeThreshold = other.resizeThreshold;
    _table = other._table;
  }
}

private proc mayIterate(type t) param do return t != bool && !isNumericType(t);

inline proc set.size do return _table.size;
inline proc set.isEmpty() do return size == 0;

proc set.contains(const x: eltType) {
  const guard = chpl_guarding(_lock);
  return _table.find(x) >= 0;
}

proc set.isIntersecting(const ref other: set(eltType, ?)) do
  return if size <= other.size then hasAny(this, other, true) else hasAny(other, this, true);

proc set.isDisjoint(const ref other: set(eltType, ?)) do return !isIntersecting(other);

// Whether `a` has an element that is in `b`, or else one that is not.
private proc hasAny(const ref a, const ref b, isIn: bool) {
  for x in a do
    if b.contains(x) == isIn then return true;
  return false;
}

iter set.these() const ref {
  for entry in _table.entries() do yield _table.keys[entry];
}

iter set.these(param tag: iterKind) const ref where tag == iterKind.standalone do
  forall entry in 0..<_table.used do
    if _table.has(entry) then yield _table.keys[entry];

iter set.these(param tag: iterKind) where tag == iterKind.leader do
  forall share in chpl_lead(0..<size) do yield share;

iter set.these(param tag: iterKind, followThis) const ref where tag == iterKind.follower do
  for entry in chpl_entriesAt(_table, followThis) do yield _table.keys[entry];

proc set.toArray() {
  const guard = chpl_guarding(_lock);
  return for entry in _table.entries() do _table.keys[entry];
}

proc ref set.add(in element: eltType) lifetime this < element {
  const guard = chpl_guarding(_lock);
  if _table.find(element) >= 0 then return;
  _table.add(element, none);
}

// False if it is not there.
proc ref set.remove(const element: eltType) {
  const guard = chpl_guarding(_lock), slot = _table.slotOf(element);
  if slot >= 0 then _table.remove(slot);
  return slot >= 0;
}

proc ref set.clear() {
  const guard = chpl_guarding(_lock);
  _table.clear();
}

operator =(ref target: set(?), const ref other: set(target.eltType, ?)) do
  target._table = other._table;

operator :(const ref x: set(?), type t: set(?)) {
  const made: t = x;
  return made;
}

// The elements of `a` that are in `b`, or else those that are not.
private proc filtered(const ref a, const ref b, isIn: bool) {
  var kept: a.type;
  for x in a do
    if b.contains(x) == isIn then kept.add(x);
  return kept;
}

operator |=(ref a: set(?), const ref b: set(a.eltType, ?)) do for x in b do a.add(x);
operator +=(ref a: set(?), const ref b: set(a.eltType, ?)) do a |= b;
// By way of a copy, since `b` may be `a`.
operator -=(ref a: set(?), const ref b: set(a.eltType, ?)) do for x in b.toArray() do a.remove(x);

operator ^=(ref a: set(?), const ref b: set(a.eltType, ?)) do
  for x in b.toArray() do
    if !a.remove(x) then a.add(x);

operator |(in a: set(?), const ref b: set(a.eltType, ?)) {
  a |= b;
  return a;
}

operator +(const ref a: set(?), const ref b: set(a.eltType, ?)) do return a | b;
operator -(const ref a: set(?), const ref b: set(a.eltType, ?)) do return filtered(a, b, false);
operator ^(const ref a: set(?), const ref b: set(a.eltType, ?)) do return (a - b) | (b - a);

// A much larger `a` is not walked, but gives the order all the same.
operator &(const ref a: set(?), const ref b: set(a.eltType, ?)) {
  use SortInPlace;
  if a.size <= 32 * b.size then return filtered(a, b, true);
  var entries = for x in b do a._table.find(x), kept: a.type;
  chpl_sortInPlace(entries, new rising());
  for entry in entries do
    if entry >= 0 then kept.add(a._table.keys[entry]);
  return kept;
}

private record rising {
  inline proc precedes(a: int, b: int) do return a < b;
}

operator <=(const ref a: set(?), const ref b: set(a.eltType, ?)) do
  return a.size <= b.size && !hasAny(a, b, false);
operator <(const ref a: set(?), const ref b: set(a.eltType, ?)) do return a.size < b.size && a <= b;
operator >=(const ref a: set(?), const ref b: set(a.eltType, ?)) do return b <= a;
operator >(const ref a: set(?), const ref b: set(a.eltType, ?)) do return b < a;
operator ==(const ref a: set(?), const ref b: set(a.eltType, ?)) do
  return a.size == b.size && a <= b;
operator !=(const ref a: set(?), const ref b: set(a.eltType, ?)) do return !(a == b);

// As text it has a map's braces, and otherwise it is a list.
proc set.serialize(writer, ref serializer) throws {
  use IOValues;
  var elements = if chpl_isPlain(serializer.type) then serializer.startMap(writer, size)
                 else serializer.startList(writer, size);
  for x in this do elements.writeElement(x);
  elements.endList();
}

proc ref set.deserialize(reader, ref deserializer) throws {
  import IO.defaultDeserializer;
  var elements = if deserializer.type == defaultDeserializer then deserializer.startMap(reader)
                 else deserializer.startList(reader);
  clear();
  while elements.hasMore() do add(elements.readElement(eltType));
  elements.endList();
}
