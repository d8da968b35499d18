// Maps that keep their keys in a comparator's order. Those that it cannot tell apart are one.

private use ChapelBuffer, ChapelTree;
public use Sort only defaultComparator, reverseComparator;

record sortedMap {
  type keyType, valType;
  param parSafe = false;
  type comparatorType = defaultComparator;
  var comparator: comparatorType;
  var _tree: chpl_tree(keyType, valType);
  var _lock: chpl_lockType(parSafe);

  proc init(type keyType, type valType, param parSafe = false,
            type comparatorType = defaultComparator) {
    this.keyType = keyType;
    this.valType = valType;
    this.parSafe = parSafe;
    this.comparatorType = comparatorType;
  }

  proc init(type keyType, type valType, param parSafe = false, comparator: record) {
    this.keyType = keyType;
    this.valType = valType;
    this.parSafe = parSafe;
    comparatorType = comparator.type;
    this.comparator = comparator;
  }

  proc init=(const ref other: sortedMap(?)) {
    this.init(other.keyType, other.valType,
              if this.type.parSafe == ? then other.parSafe else this.type.parSafe,
              other.comparator);
    _tree = other._tree;
  }
}

// Queries

inline proc sortedMap.size do return _tree.size;
inline proc sortedMap.isEmpty() do return size == 0;

private inline proc locate(const ref m, const k) do return m._tree.locate(k, m.comparator);

private proc nodeOf(const ref m, const k) {
  if const node = locate(m, k)(1) then return node;
  halt("sortedMap index ", k, " out of bounds");
}

proc sortedMap.contains(const k: keyType) {
  const guard = chpl_guarding(_lock);
  return locate(this, k)(1) != nil;
}

// Where the value is to be changed, a key that is missing comes with a default one.
proc ref sortedMap.this(const k: keyType) ref lifetime return this {
  const guard = chpl_guarding(_lock);
  if isDefaultInitializable(valType) {
    const (position, node) = locate(this, k);
    if node then return node!.value;
    var default: valType;
    return _tree.insert(position, k, default).value;
  } else {
    return nodeOf(this, k).value;
  }
}

proc const sortedMap.this(const k: keyType) const ref do return getReference(k);

proc sortedMap.getReference(const k: keyType) ref lifetime return this {
  const guard = chpl_guarding(_lock);
  return nodeOf(this, k).value;
}

proc sortedMap.getBorrowed(const k: keyType) where isClassType(valType) do
  return getReference(k).borrow();

proc sortedMap.getValue(const k: keyType): valType {
  if isOwnedClassType(valType) then
    compilerError("getValue cannot be called when a sortedMap value type is an owned class, ",
                  "use getBorrowed instead");
  const guard = chpl_guarding(_lock);
  return nodeOf(this, k).value;
}

// `sentinel` if the key is missing.
proc sortedMap.getValue(const k: keyType, const sentinel: valType): valType {
  const guard = chpl_guarding(_lock);
  if const node = locate(this, k)(1) then return node.value;
  return sentinel;
}

proc sortedMap.get(const k: keyType, const sentinel: valType) do return getValue(k, sentinel);

iter sortedMap.these() const ref do for node in _tree.nodes() do yield node.key;
iter sortedMap.keys() const ref do for node in _tree.nodes() do yield node.key;
iter sortedMap.values() ref do for node in _tree.nodes() do yield node.value;
iter sortedMap.items() do for node in _tree.nodes() do yield (node.key, node.value);

proc sortedMap.toArray() {
  const guard = chpl_guarding(_lock);
  return for item in items() do item;
}

proc sortedMap.keysToArray() {
  const guard = chpl_guarding(_lock);
  return for key in keys() do key;
}

proc sortedMap.valuesToArray() {
  const guard = chpl_guarding(_lock);
  return for value in values() do value;
}

// Changes

// False if the key is there already.
proc ref sortedMap.add(in k: keyType, in v: valType) lifetime this < k, this < v {
  const guard = chpl_guarding(_lock), (position, node) = locate(this, k);
  if node then return false;
  _tree.insert(position, k, v);
  return true;
}

// False if the key is missing.
proc ref sortedMap.set(const k: keyType, in v: valType) lifetime this < v {
  const guard = chpl_guarding(_lock), node = locate(this, k)(1);
  if !node then return false;
  node!.value = v;
  return true;
}

proc ref sortedMap.replace(const k: keyType, in v: valType) lifetime this < v do return set(k, v);

proc ref sortedMap.addOrReplace(in k: keyType, in v: valType) lifetime this < k, this < v {
  const guard = chpl_guarding(_lock), (position, node) = locate(this, k);
  if node then node!.value = v; else _tree.insert(position, k, v);
}

proc ref sortedMap.addOrSet(in k: keyType, in v: valType) do addOrReplace(k, v);

proc ref sortedMap.update(const ref other: sortedMap(keyType, valType, ?)) do
  for node in other._tree.nodes() do addOrReplace(node.key, node.value);

// False if the key is missing.
proc ref sortedMap.remove(const k: keyType) {
  const guard = chpl_guarding(_lock), (position, node) = locate(this, k);
  if node then delete _tree.takeOut(position);
  return node != nil;
}

proc ref sortedMap.getAndRemove(const k: keyType): valType {
  const guard = chpl_guarding(_lock), node = nodeOf(this, k);
  _tree.takeOut(locate(this, k)(0));
  defer delete node;
  if isOwnedClassType(valType) then return owned.adopt(owned.release(node.value));
  else return node.value;
}

proc ref sortedMap.clear() {
  const guard = chpl_guarding(_lock);
  _tree.clear();
}

// Operators and text. Those of sets go by the keys, and a result has the left operand's order.

operator =(ref lhs: sortedMap(?), const ref rhs: sortedMap(lhs.keyType, lhs.valType, ?)) {
  var copy = new sortedMap(lhs.keyType, lhs.valType, false, lhs.comparator);
  copy.update(rhs);
  lhs._tree.root <=> copy._tree.root;
}

operator ==(const ref a: sortedMap(?), const ref b: sortedMap(a.keyType, a.valType, ?)) {
  if a.size != b.size then return false;
  for node in a._tree.nodes() {
    const twin = locate(b, node.key)(1);
    if !twin || twin!.value != node.value then return false;
  }
  return true;
}

operator !=(const ref a: sortedMap(?), const ref b: sortedMap(a.keyType, a.valType, ?)) do
  return !(a == b);

// The entries of `a` whose keys are in `b`, or else the others.
private proc filtered(const ref a, const ref b, isIn: bool) {
  var kept = new sortedMap(a.keyType, a.valType, a.parSafe, a.comparator);
  for node in a._tree.nodes() do
    if b.contains(node.key) == isIn then kept.add(node.key, node.value);
  return kept;
}

// A key that both have keeps its value in `a`.
operator |=(ref a: sortedMap(?), const ref b: a.type) do
  for node in b._tree.nodes() do a.add(node.key, node.value);

operator +=(ref a: sortedMap(?), const ref b: a.type) do a |= b;

// By way of a copy, since `b` may be `a`.
operator -=(ref a: sortedMap(?), const ref b: a.type) do
  for key in b.keysToArray() do a.remove(key);

operator ^=(ref a: sortedMap(?), const ref b: a.type) {
  const fresh = b - a;
  a -= b;
  a |= fresh;
}

operator &(const ref a: sortedMap(?), const ref b: a.type) {
  if a.size <= b.size || !chpl_surelyAgree(a.comparator, b.comparator) then
    return filtered(a, b, true);
  var kept = new sortedMap(a.keyType, a.valType, a.parSafe, a.comparator);
  for key in b do
    if const node = locate(a, key)(1) then kept.add(node.key, node.value);
  return kept;
}

operator |(in a: sortedMap(?), const ref b: a.type) {
  a |= b;
  return a;
}

operator +(const ref a: sortedMap(?), const ref b: a.type) do return a | b;
operator -(const ref a: sortedMap(?), const ref b: a.type) do return filtered(a, b, false);
operator ^(const ref a: sortedMap(?), const ref b: a.type) do return (a - b) | (b - a);

proc sortedMap.serialize(writer, ref serializer) throws {
  const guard = chpl_guarding(_lock);
  var pairs = serializer.startMap(writer, size);
  for node in _tree.nodes() {
    pairs.writeKey(node.key);
    pairs.writeValue(node.value);
  }
  pairs.endMap();
}

proc ref sortedMap.deserialize(reader, ref deserializer) throws {
  var pairs = deserializer.startMap(reader);
  clear();
  while pairs.hasMore() {
    const key = pairs.readKey(keyType);
    addOrReplace(key, pairs.readValue(valType));
  }
  pairs.endMap();
}
