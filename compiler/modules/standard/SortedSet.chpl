// Sets that keep their elements in a comparator's order. Those that it cannot tell apart are one.

private use ChapelBuffer, ChapelTree;
public use Sort only defaultComparator, reverseComparator;

record sortedSet {
  type eltType;
  param parSafe = false;
  type comparatorType = defaultComparator;
  var _comparator: comparatorType;
  var _tree: chpl_tree(eltType, nothing);
  var _lock: chpl_lockType(parSafe);

  proc init(type eltType, param parSafe = false, type comparatorType = defaultComparator) {
    this.eltType = eltType;
    this.parSafe = parSafe;
    this.comparatorType = comparatorType;
  }

  proc init(type eltType, param parSafe = false, comparator: record) {
    this.eltType = eltType;
    this.parSafe = parSafe;
    comparatorType = comparator.type;
    _comparator = comparator;
  }

  proc init(type eltType, iterable, param parSafe = false,
            comparator: record = new defaultComparator()) where iterable.type != bool {
    this.init(eltType, parSafe, comparator);
    for x in iterable do add(x);
  }

  proc init=(const ref other: sortedSet(?)) {
    this.init(other.eltType, if this.type.parSafe == ? then other.parSafe else this.type.parSafe,
              other._comparator);
    _tree = other._tree;
  }
}

// Queries

inline proc sortedSet.size do return _tree.size;
inline proc sortedSet.isEmpty() do return size == 0;

proc sortedSet.contains(const x: eltType) {
  const guard = chpl_guarding(_lock);
  return _tree.locate(x, _comparator)(1) != nil;
}

proc sortedSet.isIntersecting(const ref other: sortedSet(eltType, ?)): bool {
  if other.size < size && chpl_surelyAgree(_comparator, other._comparator) then
    return hasAnyOf(this, other);
  return hasAnyOf(other, this);
}

private proc hasAnyOf(const ref s, const ref wanted) {
  for x in wanted do if s.contains(x) then return true;
  return false;
}

proc sortedSet.isDisjoint(const ref other: sortedSet(eltType, ?)) do return !isIntersecting(other);

// Each of these gives whether there is such an element, and then that or else a default value.

// Counted from 1.
proc sortedSet.kth(k: int) {
  const guard = chpl_guarding(_lock);
  return elementAt(this, k - 1);
}

// The first that does not come before `e`.
proc sortedSet.lowerBound(const e: eltType) {
  const guard = chpl_guarding(_lock);
  return elementAt(this, _tree.locate(e, _comparator)(0));
}

// The first that comes after `e`.
proc sortedSet.upperBound(const e: eltType) {
  const guard = chpl_guarding(_lock), (position, node) = _tree.locate(e, _comparator);
  return elementAt(this, position + (node != nil));
}

// Only an element has neighbours.
proc sortedSet.predecessor(const e: eltType) do return neighbour(this, e, -1);
proc sortedSet.successor(const e: eltType) do return neighbour(this, e, 1);

private proc neighbour(const ref s, const e, step: int) {
  const guard = chpl_guarding(s._lock), (position, node) = s._tree.locate(e, s._comparator);
  return elementAt(s, if node then position + step else -1);
}

private proc elementAt(const ref s, position: int): (bool, s.eltType) {
  if const node = s._tree.nodeAt(position) then return (true, node.key);
  var default: s.eltType;
  return (false, default);
}

iter sortedSet.these() const ref do for node in _tree.nodes() do yield node.key;

iter sortedSet.these(param tag: iterKind) where tag == iterKind.leader do
  forall share in chpl_lead(0..<size) do yield share;

iter sortedSet.these(param tag: iterKind, followThis) const ref where tag == iterKind.follower do
  for node in _tree.nodes(followThis(0)) do yield node.key;

proc sortedSet.toArray() {
  const guard = chpl_guarding(_lock);
  return for node in _tree.nodes() do node.key;
}

// Changes

proc ref sortedSet.add(in x: eltType) lifetime this < x {
  const guard = chpl_guarding(_lock), (position, node) = _tree.locate(x, _comparator);
  if node then return;
  _tree.insert(position, x, none);
}

// False if it is not there.
proc ref sortedSet.remove(const x: eltType) {
  const guard = chpl_guarding(_lock), (position, node) = _tree.locate(x, _comparator);
  if node then delete _tree.takeOut(position);
  return node != nil;
}

proc ref sortedSet.clear() {
  const guard = chpl_guarding(_lock);
  _tree.clear();
}

// Operators and text. A result has the order of the left operand.

operator =(ref lhs: sortedSet(?), const ref rhs: sortedSet(lhs.eltType, ?)) {
  var tree: lhs._tree.type;
  for x in rhs {
    const (position, node) = tree.locate(x, lhs._comparator);
    if !node then tree.insert(position, x, none);
  }
  lhs._tree.root <=> tree.root;
}

// The elements of `a` that are in `b`, or else those that are not.
private proc filtered(const ref a, const ref b, isIn: bool) {
  var kept = new sortedSet(a.eltType, a.parSafe || b.parSafe, a._comparator);
  for x in a do
    if b.contains(x) == isIn then kept.add(x);
  return kept;
}

operator |(const ref a: sortedSet(?), const ref b: sortedSet(a.eltType, ?)) {
  var both = new sortedSet(a.eltType, a, a.parSafe || b.parSafe, a._comparator);
  both |= b;
  return both;
}

operator +(const ref a: sortedSet(?), const ref b: sortedSet(a.eltType, ?)) do return a | b;

operator &(const ref a: sortedSet(?), const ref b: sortedSet(a.eltType, ?)) {
  if a.size <= b.size || !chpl_surelyAgree(a._comparator, b._comparator) then
    return filtered(a, b, true);
  var kept = new sortedSet(a.eltType, a.parSafe || b.parSafe, a._comparator);
  for x in b do
    if const node = a._tree.locate(x, a._comparator)(1) then kept.add(node.key);
  return kept;
}

operator -(const ref a: sortedSet(?), const ref b: sortedSet(a.eltType, ?)) do
  return filtered(a, b, false);
operator ^(const ref a: sortedSet(?), const ref b: sortedSet(a.eltType, ?)) do
  return (a - b) | (b - a);

operator |=(ref a: sortedSet(?), const ref b: sortedSet(a.eltType, ?)) do for x in b do a.add(x);
operator +=(ref a: sortedSet(?), const ref b: sortedSet(a.eltType, ?)) do a |= b;
operator &=(ref a: sortedSet(?), const ref b: sortedSet(a.eltType, ?)) do a = a & b;

operator ^=(ref a: sortedSet(?), const ref b: sortedSet(a.eltType, ?)) {
  const fresh = b - a;
  a -= b;
  a |= fresh;
}

// By way of a copy, since `b` may be `a`.
operator -=(ref a: sortedSet(?), const ref b: sortedSet(a.eltType, ?)) do
  for x in b.toArray() do a.remove(x);

operator <=(const ref a: sortedSet(?), const ref b: sortedSet(a.eltType, ?)) {
  for x in a do if !b.contains(x) then return false;
  return true;
}

operator <(const ref a: sortedSet(?), const ref b: sortedSet(a.eltType, ?)) do
  return a.size < b.size && a <= b;
operator >=(const ref a: sortedSet(?), const ref b: sortedSet(a.eltType, ?)) do return b <= a;
operator >(const ref a: sortedSet(?), const ref b: sortedSet(a.eltType, ?)) do return b < a;
operator ==(const ref a: sortedSet(?), const ref b: sortedSet(a.eltType, ?)) do
  return a.size == b.size && a <= b;
operator !=(const ref a: sortedSet(?), const ref b: sortedSet(a.eltType, ?)) do return !(a == b);

// As text it is like `[ 1 2 ]`, and otherwise it is a list.
proc sortedSet.serialize(writer, ref serializer) throws {
  import IO.defaultSerializer;
  const guard = chpl_guarding(_lock);
  if serializer.type == defaultSerializer {
    writer.write("[ ");
    for x in this do writer.write(x, " ");
    writer.write("]");
  } else {
    var elements = serializer.startList(writer, size);
    for x in this do elements.writeElement(x);
    elements.endList();
  }
}

proc ref sortedSet.deserialize(reader, ref deserializer) throws {
  import IO.defaultDeserializer;
  clear();
  if deserializer.type == defaultDeserializer {
    reader.readLiteral("[");
    while !reader.matchLiteral("]") do add(reader.read(eltType));
  } else {
    var elements = deserializer.startList(reader);
    while elements.hasMore() do add(elements.readElement(eltType));
    elements.endList();
  }
}
