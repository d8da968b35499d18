// Hashing, and the table behind maps and sets.

use ChapelBuffer;

// The finaliser of SplitMix64.
private inline proc mixed(in x: uint) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

// Values that are equal have equal hashes. A record or a class may have a `hash` method.
proc chpl_hash(const x: ?t): uint {
  var hash: uint;
  if __primitive("has member", t, "hash") && !isNilableClassType(t) {
    hash = x.hash(): uint;
  } else if isIntegralType(t) || t == bool || isEnumType(t) {
    hash = __primitive("convert", x, uint);
  } else if isFloatType(t) {
    hash = if x == 0 then 0 else __primitive("reinterpret", x: real, uint);
  } else if isSubtype(t, chpl_text) {
    for offset in 0..<x._size do hash = (hash + x.chpl_byte(offset) + 1) * 0x100000001B3;
  } else if isClassType(t) {
    hash = __primitive("toggle own tag", __primitive("convert", x: chpl_address, int)): uint;
  } else if isRangeType(t) {
    hash = rangeHash(x);
  } else if isArrayType(t) {
    hash = 1;
    for element in x do hash = 31 * hash + chpl_hash(element);
  } else if isDomainType(t) {
    compilerError("a domain has no hash");
  } else if __primitive("has own operator", t, "==") {
    compilerError("'", t: string, "' has its own '==', so it needs a 'hash' method that agrees with that");
  } else {
    for param i in 0..<__primitive("part count", t) do
      hash = 31 * hash + chpl_hash(__primitive("part", x, i));
  }
  return mixed(hash);
}

// Of what `==` compares, which is the indices rather than the bounds.
private proc rangeHash(r: range(?)): uint {
  if r.isBounded() {
    if r.isEmpty() then return 0;
    const size = r.chpl_size: uint, step = if size > 1 then r.chpl_step else 0;
    return chpl_hash((r.chpl_first, size, step));
  } else if !isIntegralType(r.idxType) {
    return 0;
  } else {
    if !r.isAligned() then return chpl_hash((r._low, r._high, r._stride));
    const end = if r.hasLowBound() then r.low else if r.hasHighBound() then r.high else r.alignment;
    return chpl_hash((end, r.chpl_step));
  }
}

private inline proc areSame(const a, const b) do return if isArray(a) then a.equals(b) else a == b;

// A table grows as it must, whatever a map or a set is told.
proc chpl_checkThreshold(resizeThreshold: real) {
  if resizeThreshold <= 0 || resizeThreshold >= 1 then
    warning("'resizeThreshold' must be between 0 and 1. 'resizeThreshold' will be set to 0.5");
}

private param vacant = -1;

// Entries lie in the order in which they were added. The slots find them by linear probing.
record chpl_table {
  type keyType, valType;
  var keys: chpl_buffer(keyType);
  var values: chpl_buffer(valType);
  // For each entry its key's hash, made odd. A removed one has twice the number of an entry in
  // its run of removed ones, and each end of such a run names the other.
  var hashes: chpl_buffer(uint);
  // Twice as many as there is room for entries. Each is an entry's number, or `vacant`.
  var slots: chpl_buffer(int);
  // How many entries there have been since the latest rebuilding, and how many are left.
  var used, size: int;

  proc init(type keyType, type valType) {
    if isDomainType(keyType) then compilerError("a domain cannot be a key, since it has no hash");
    this.keyType = keyType;
    this.valType = valType;
  }

  proc init=(const ref other: chpl_table(?)) {
    this.keyType = other.keyType;
    this.valType = other.valType;
    init this;
    for entry in other.entries() do add(other.keys[entry], other.values[entry]);
  }

  proc deinit() do for entry in entries() do discard(entry);

  inline proc has(entry: int) do return hashes[entry] & 1 == 1;
  inline proc otherEnd(removed: int) do return (hashes[removed] >> 1): int;

  // The loop's body may remove entries, so it can come upon the middle of a run.
  iter entries() {
    const end = used;
    var entry = 0;
    while entry < min(end, used) {
      if has(entry) then yield entry; else entry = max(entry, otherEnd(entry));
      entry += 1;
    }
  }

  inline proc firstSlot(hash: uint) do return (hash >> 1): int & (slots.capacity - 1);
  inline proc nextSlot(slot: int) do return (slot + 1) & (slots.capacity - 1);

  // The slot of `key`, or -1.
  proc slotOf(const key: keyType) {
    if size == 0 then return -1;
    const hash = chpl_hash(key) | 1;
    var slot = firstSlot(hash);
    while slots[slot] != vacant {
      const entry = slots[slot];
      if hashes[entry] == hash && areSame(keys[entry], key) then return slot;
      slot = nextSlot(slot);
    }
    return -1;
  }

  // The entry of `key`, or -1.
  proc find(const key: keyType) {
    const slot = slotOf(key);
    return if slot < 0 then -1 else slots[slot];
  }

  // Returns the new entry. `key` has none yet.
  proc ref add(in key: keyType, in value: valType) {
    if used == hashes.capacity || used > 4 * size + 64 then rebuild();
    hashes[used] = chpl_hash(key) | 1;
    chpl_put(keys.box(used), key);
    chpl_put(values.box(used), value);
    link(used);
    (used, size) = (used + 1, size + 1);
    return used - 1;
  }

  proc ref link(entry: int) {
    var slot = firstSlot(hashes[entry]);
    while slots[slot] != vacant do slot = nextSlot(slot);
    slots[slot] = entry;
  }

  // Returns the value that the entry in `slot` had.
  proc ref remove(slot: int) {
    const entry = slots[slot];
    const first = if entry > 0 && !has(entry - 1) then otherEnd(entry - 1) else entry,
          last = if entry + 1 < used && !has(entry + 1) then otherEnd(entry + 1) else entry;
    hashes[entry] = 2 * last: uint;
    (hashes[first], hashes[last]) = (2 * last: uint, 2 * first: uint);
    vacate(slot);
    size -= 1;
    chpl_discard(keys.box(entry));
    return chpl_take(values.box(entry));
  }

  // Moves back the later slots that a search would not find beyond a gap.
  proc ref vacate(in gap: int) {
    const mask = slots.capacity - 1;
    var slot = nextSlot(gap);
    while slots[slot] != vacant {
      if (slot - firstSlot(hashes[slots[slot]])) & mask >= (slot - gap) & mask then
        (slots[gap], gap) = (slots[slot], slot);
      slot = nextSlot(slot);
    }
    slots[gap] = vacant;
  }

  // Closes the gaps between the entries, and makes room for as many again.
  proc ref rebuild() {
    var count = 0, capacity = 8;
    for entry in entries() {
      chpl_relocate(keys.box(count), keys.box(entry));
      chpl_relocate(values.box(count), values.box(entry));
      hashes[count] = hashes[entry];
      count += 1;
    }
    while capacity < 2 * count do capacity *= 2;
    keys.resize(capacity);
    values.resize(capacity);
    hashes.resize(capacity);
    slots.resize(2 * capacity);
    for slot in 0..<slots.capacity do slots[slot] = vacant;
    for entry in 0..<count do link(entry);
    used = count;
  }

  inline proc discard(entry: int) {
    chpl_discard(keys.box(entry));
    chpl_discard(values.box(entry));
  }

  // It visits only the slots that are in use, since there may once have been many more.
  proc ref clear() {
    for entry in entries() {
      var slot = firstSlot(hashes[entry]);
      while slots[slot] != entry do slot = nextSlot(slot);
      slots[slot] = vacant;
      discard(entry);
    }
    (used, size) = (0, 0);
  }
}

operator =(ref target: chpl_table(?), const ref source: target.type) {
  var copy = source;
  target.clear();
  for entry in copy.entries() do target.add(copy.keys[entry], copy.values[entry]);
}
