// The indices of an associative or a sparse domain. Each has a position, counted from zero without
// gaps, and an array over the domain keeps its element for the index at that position.

use ChapelHash;

private extern proc belfry_array_open(site: chpl_cString, array: chpl_address, position: int);
private extern proc belfry_array_close(site: chpl_cString, array: chpl_address, position: int,
                                       keepsOrder: int);
private extern proc belfry_array_list_keys(array: chpl_address, number: int);

// Makes room at `position`, which is left without a value.
inline proc chpl_open(ref a: [], position: int) do
  belfry_array_open(chpl_site, a.chpl_header, position);

// Fills the gap with the last element, unless the order must stay.
proc chpl_close(ref a: [], position: int, keepsOrder: bool) {
  if __primitive("needs destructor", a.eltType) then
    chpl_destroy(__primitive("element", a, position));
  belfry_array_close(chpl_site, a.chpl_header, position, keepsOrder);
}

// The ranges of a sparse domain's parent. They are in an array, since that can follow a domain.
record chpl_parentRanges {
  type rangesType;
  var bounds: [0..0] rangesType;

  // Has the same parent as `other` from now on.
  proc ref adopt(const ref other) {
    bounds[0] = other.bounds[0];
    chpl_watchLike(bounds, other.bounds);
  }
}

// For an empty array, whose type of element may have no default value.
private proc noKey(type keyType): keyType do halt();

class chpl_indexTable {
  type keyType;
  // Only a sparse domain has a parent. Its indices are sorted, and those of any other are hashed.
  type parentType;
  var parent: parentType;
  var keys: [0..<0] keyType = for 0..<0 do noKey(keyType);
  // For linear probing: each is a position plus 1, or 0.
  var slots: [0..<0] int;
  // Where the latest change was.
  var changed: int;
  // The domain and its arrays each keep the table.
  var users: atomic int = 1;
  var isLocked: atomic bool;

  proc isSorted param do return parentType != nothing;
  inline proc number do return __primitive("toggle own tag", __primitive("convert", this: chpl_address, int));
  inline proc retain() do users.add(1);

  proc release() {
    if users.fetchSub(1) == 1 then delete this: unmanaged;
  }

  proc positionOf(const key: keyType): int {
    if isSorted {
      const position = placeFor(key);
      return if position < keys.size && keys[position] == key then position else -1;
    } else {
      return if keys.size == 0 then -1 else slots[slotFor(key)] - 1;
    }
  }

  // Other tasks may be changing it, but no iteration of an eligible loop does.
  proc has(const key: keyType) {
    if chpl_inEligibleLoop() != 0 { } else lock();
    const isThere = positionOf(key) >= 0;
    if chpl_inEligibleLoop() != 0 { } else unlock();
    return isThere;
  }

  // Adds a key that it lacks.
  proc insert(in key: keyType) {
    changed = if isSorted then placeFor(key) else keys.size;
    if !isSorted {
      if 2 * keys.size >= slots.size then rehash(max(8, 2 * slots.size));
      slots[slotFor(key)] = changed + 1;
    }
    chpl_open(keys, changed);
    __primitive("initialize", keys[changed], key);
  }

  proc removeAt(position: int) {
    if !isSorted {
      vacate(slotFor(keys[position]));
      if position < keys.size - 1 then slots[slotFor(keys[keys.size - 1])] = position + 1;
    }
    changed = position;
    chpl_close(keys, position, isSorted);
  }

  // The position of the first key that is not below `key`.
  proc placeFor(const key: keyType) {
    var low = 0, high = keys.size;
    while low < high {
      const middle = (low + high) / 2;
      if keys[middle] < key then low = middle + 1; else high = middle;
    }
    return low;
  }

  inline proc wrapped(slot) do return slot: int & (slots.size - 1);

  // The slot that has `key`, or else the one that would get it.
  proc slotFor(const key: keyType) {
    var slot = wrapped(chpl_hash(key));
    while slots[slot] != 0 && keys[slots[slot] - 1] != key do slot = wrapped(slot + 1);
    return slot;
  }

  // Moves back the later entries that a search would not find beyond a gap.
  proc vacate(in gap: int) {
    var slot = wrapped(gap + 1);
    while slots[slot] != 0 {
      const first = wrapped(chpl_hash(keys[slots[slot] - 1]));
      if wrapped(slot - first) >= wrapped(slot - gap) then (slots[gap], gap) = (slots[slot], slot);
      slot = wrapped(slot + 1);
    }
    slots[gap] = 0;
  }

  proc rehash(size: int) {
    const nowhere: chpl_address;
    chpl_reallocate(slots, {0..<size}, zeroed = true, kept = nowhere);
    for position in 0..<keys.size do slots[slotFor(keys[position])] = position + 1;
  }

  inline proc lock() do while isLocked.testAndSet() do currentTask.yieldExecution();
  inline proc unlock() do isLocked.clear();
}

// A domain's hold on its table. A copy has a table of its own.
record chpl_tableHandle {
  type tableType;
  var table: tableType;

  proc init(type tableType) {
    this.tableType = tableType;
    table = newTable(tableType);
  }

  proc init(type tableType, table: tableType) {
    this.tableType = tableType;
    this.table = table;
    table.retain();
  }

  proc init=(other: chpl_tableHandle(?)) {
    this.init(other.tableType);
    if table.isSorted then table.parent.adopt(other.table.parent);
    for key in other.table.keys do table.insert(key);
  }

  proc deinit() do table.release();

  // Leaves the table to the arrays that use it, if there are any.
  proc ref unshare() {
    if table.users.read() == 1 then return;
    var own = this;
    table <=> own.table;
  }
}

private proc newTable(type tableType) {
  var table: tableType?;
  on here.parent do table = new unmanaged chpl_indexTable(tableType.keyType, tableType.parentType);
  belfry_array_list_keys(table!.keys.chpl_header, table!.number);
  return table!: tableType;
}
