// Maps from keys to values, which are walked in the order that their keys came.

use ChapelBuffer, ChapelEntries, ChapelHash;

class KeyNotFoundError: Error {
  proc init() { }
  proc init(key) do super.init("key '%?' not found".chpl_format(key));
}

record map {
  type keyType, valType;
  param parSafe = false;
  var resizeThreshold = 0.5;
  var _table: chpl_table(keyType, valType);
  var _lock: chpl_lockType(parSafe);

  proc init(type keyType, type valType, param parSafe = false, resizeThreshold = 0.5,
            initialCapacity = 16) {
    this.keyType = keyType;
    this.valType = valType;
    this.parSafe = parSafe;
    this.resizeThreshold = chpl_thresholdOf(resizeThreshold);
  }

  proc init(type keyType, type valType, resizeThreshold: real, initialCapacity = 16) do
    this.init(keyType, valType, false, resizeThreshold, initialCapacity);

  proc init=(const ref other: map(?)) {
    this.keyType = other.keyType;
    this.valType = other.valType;
    this.parSafe = if this.type.parSafe == ? then other.parSafe else this.type.parSafe;
    resizeThreshold = other.resizeThreshold;
    _table = other._table;
  }
}

// Queries

inline proc map.size do return _table.size;
inline proc map.isEmpty() do return size == 0;

proc map.contains(const k: keyType) {
  const guard = chpl_guarding(_lock);
  return _table.find(k) >= 0;
}

// Where the value is to be changed, a key that is missing comes with a default one.
proc ref map.this(const k: keyType) ref throws {
  const guard = chpl_guarding(_lock);
  var entry = _table.find(k);
  if entry < 0 {
    if !isDefaultInitializable(valType) {
      throw new KeyNotFoundError(k);
    } else {
      var default: valType;
      entry = _table.add(k, default);
    }
  }
  return _table.values[entry];
}

proc const map.this(const k: keyType) const ref throws {
  const guard = chpl_guarding(_lock), entry = _table.find(k);
  if entry < 0 then throw new KeyNotFoundError(k);
  return _table.values[entry];
}

// `sentinel` if the key is missing.
proc map.get(const k: keyType, const sentinel: valType): valType {
  const guard = chpl_guarding(_lock), entry = _table.find(k);
  return if entry < 0 then sentinel else _table.values[entry];
}

iter map.keys() const ref {
  for entry in _table.entries() do yield _table.keys[entry];
}

iter map.values() ref {
  for entry in _table.entries() do yield _table.values[entry];
}

iter map.items() {
  for entry in _table.entries() do yield (_table.keys[entry], _table.values[entry]);
}

iter map.these() const ref {
  for key in keys() do yield key;
}

proc map.toArray() {
  const guard = chpl_guarding(_lock);
  return for item in items() do item;
}

proc map.keysToArray() {
  const guard = chpl_guarding(_lock);
  return for key in keys() do key;
}

proc map.valuesToArray() {
  const guard = chpl_guarding(_lock);
  return for value in values() do value;
}

// Parallel loops

iter map.keys(param tag: iterKind) const ref where tag == iterKind.standalone do
  forall entry in 0..<_table.used do
    if _table.has(entry) then yield _table.keys[entry];

iter map.keys(param tag: iterKind) where tag == iterKind.leader do
  forall share in chpl_lead(0..<size) do yield share;

iter map.keys(param tag: iterKind, followThis) const ref where tag == iterKind.follower do
  for entry in chpl_entriesAt(_table, followThis) do yield _table.keys[entry];

iter map.values(param tag: iterKind) ref where tag == iterKind.standalone do
  forall entry in 0..<_table.used do
    if _table.has(entry) then yield _table.values[entry];

iter map.values(param tag: iterKind) where tag == iterKind.leader do
  forall share in chpl_lead(0..<size) do yield share;

iter map.values(param tag: iterKind, followThis) ref where tag == iterKind.follower do
  for entry in chpl_entriesAt(_table, followThis) do yield _table.values[entry];

// Changes

// False if the key is there already.
proc ref map.add(in k: keyType, in v: valType) lifetime this < k, this < v {
  const guard = chpl_guarding(_lock);
  if _table.find(k) >= 0 then return false;
  _table.add(k, v);
  return true;
}

// False if the key is missing.
proc ref map.replace(const k: keyType, in v: valType) lifetime this < v {
  const guard = chpl_guarding(_lock), entry = _table.find(k);
  if entry < 0 then return false;
  _table.values[entry] = v;
  return true;
}

proc ref map.addOrReplace(in k: keyType, in v: valType) lifetime this < k, this < v {
  const guard = chpl_guarding(_lock), entry = _table.find(k);
  if entry < 0 then _table.add(k, v); else _table.values[entry] = v;
}

proc ref map.update(const k: keyType, updater) throws {
  const guard = chpl_guarding(_lock), entry = _table.find(k);
  if entry < 0 then throw new KeyNotFoundError(k);
  return updater(k, _table.values[entry]);
}

proc ref map.extend(const ref m: map(keyType, valType, ?)) {
  for (key, value) in m.items() do addOrReplace(key, value);
}

// False if the key is missing.
proc ref map.remove(const k: keyType) {
  const guard = chpl_guarding(_lock), slot = _table.slotOf(k);
  if slot >= 0 then _table.remove(slot);
  return slot >= 0;
}

proc ref map.getAndRemove(const k: keyType) {
  const guard = chpl_guarding(_lock), slot = _table.slotOf(k);
  if slot < 0 then halt("map index ", k, " out of bounds");
  return _table.remove(slot);
}

proc ref map.clear() {
  const guard = chpl_guarding(_lock);
  _table.clear();
}

// Operators and text

operator =(ref target: map(?), const ref other: map(target.keyType, target.valType, ?)) do
  target._table = other._table;

operator :(const ref x: map(?), type t: map(?)) {
  const made: t = x;
  return made;
}

operator ==(const ref a: map(?), const ref b: map(a.keyType, a.valType, ?)) {
  if a.size != b.size then return false;
  for entry in a._table.entries() {
    const twin = b._table.find(a._table.keys[entry]);
    if twin < 0 || a._table.values[entry] != b._table.values[twin] then return false;
  }
  return true;
}

operator !=(const ref a: map(?), const ref b: map(a.keyType, a.valType, ?)) do return !(a == b);

proc map.serialize(writer, ref serializer) throws {
  var pairs = serializer.startMap(writer, size);
  for entry in _table.entries() {
    pairs.writeKey(_table.keys[entry]);
    pairs.writeValue(_table.values[entry]);
  }
  pairs.endMap();
}

proc ref map.deserialize(reader, ref deserializer) throws {
  var pairs = deserializer.startMap(reader);
  clear();
  while pairs.hasMore() {
    const key = pairs.readKey(keyType);
    addOrReplace(key, pairs.readValue(valType));
  }
  pairs.endMap();
}

// The names of Chapel 1.28

proc ref map.set(const k: keyType, in v: valType) do return replace(k, v);
proc ref map.addOrSet(in k: keyType, in v: valType) do addOrReplace(k, v);
proc map.getValue(const k: keyType) throws do return this[k];
