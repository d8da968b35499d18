// The indices of an associative or a sparse domain. Each has a position, counted from zero without
// gaps, and an array over the domain keeps its element for the index at that position.

use ChapelHash;

private extern proc belfry_array_open(site: chpl_cString, array: chpl_address, positions: chpl_address,
                                      count: int);
private extern proc belfry_array_close(site: chpl_cString, array: chpl_address, position: int,
                                       keepsOrder: int);
private extern proc belfry_array_list_keys(array: chpl_address, number: int);

// Makes room at `count` rising positions, from `first` on, which are left without values.
inline proc chpl_open(ref a: [], const ref first: int, count = 1) do
  belfry_array_open(chpl_site, a.chpl_header, __primitive("address", first), count);

// Fills the gap with the last element, unless the order must stay.
proc chpl_close(ref a: [], position: int, keepsOrder: bool) {
  if __primitive("needs destructor", a.eltType) then
    chpl_destroy(__primitive("element", a, position));
  belfry_array_close(chpl_site, a.chpl_header, position, keepsOrder);
}

// Drops the elements at the first `count` of some rising positions, and moves the others only once.
private proc closeAll(ref a: [], const ref positions: [] int, count: int) {
  // This waits for any kernel that is reading them.
  chpl_close(a, positions[count - 1], keepsOrder = true);
  if count == 1 then return;
  on a {
    var gone = 0;
    for position in positions[0]..<a.size do
      if gone < count - 1 && position == positions[gone] {
        if __primitive("needs destructor", a.eltType) then
          chpl_destroy(__primitive("element", a, position));
        gone += 1;
      } else {
        __primitive("initialize", __primitive("element", a, position - gone),
                    __primitive("take", __primitive("element", a, position)));
      }
  }
  for 2..count do belfry_array_close(chpl_site, a.chpl_header, a.size - 1, true);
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
proc chpl_noKey(type keyType): keyType do halt();

class chpl_sharedTable {
  // The domain and its arrays each keep the table.
  var users: atomic int = 1;
  var isLocked: atomic bool;

  inline proc number do return __primitive("toggle own tag", __primitive("convert", this: chpl_address, int));
  inline proc retain() do users.add(1);
  inline proc lock() do while isLocked.testAndSet() do currentTask.yieldExecution();
  inline proc unlock() do isLocked.clear();

  proc release() {
    if users.fetchSub(1) == 1 then delete this: unmanaged;
  }
}

class chpl_indexTable: chpl_sharedTable {
  type keyType;
  // Only a sparse domain has a parent. Its indices are sorted, and those of any other are hashed.
  type parentType;
  // A compressed layout orders the indices itself, and knows where each row or column starts.
  type linesType = nothing;
  var parent: parentType;
  var lines: linesType;
  var keys: [0..<0] keyType = for 0..<0 do chpl_noKey(keyType);
  // For linear probing: each is a position plus 1, or 0.
  var slots: [0..<0] int;
  // Where the latest change was, or each place, if it added or removed several.
  var changed: int;
  var places: [0..<0] int;

  proc isSorted param do return parentType != nothing;
  proc isCompressed param do return linesType != nothing;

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

  // Returns whether it lacked the key.
  proc add(in key: keyType) {
    const isNew = positionOf(key) < 0;
    if isNew then insert(key);
    return isNew;
  }

  proc insert(in key: keyType) {
    changed = if isSorted then placeFor(key) else keys.size;
    if !isSorted {
      if 2 * keys.size >= slots.size then rehash(max(8, 2 * slots.size));
      slots[slotFor(key)] = changed + 1;
    }
    chpl_open(keys, changed);
    __primitive("initialize", keys[changed], key);
    if isCompressed then lines.noteAdded(keys, changed);
  }

  // Adds those that it lacks, in one change.
  proc insertAll(in fresh: [] keyType) {
    const nowhere: chpl_address;
    chpl_reallocate(places, {0..<fresh.size}, zeroed = false, kept = nowhere);
    var count = 0;
    if isSorted {
      import Sort;
      const order = if isCompressed then new (linesType.order)() else new Sort.defaultComparator();
      if !Sort.isSorted(fresh, order) then Sort.sort(fresh, order);
      const first = fresh.domain.low;
      for key in fresh do
        if (count == 0 || key != fresh[first + count - 1]) && positionOf(key) < 0 {
          (places[count], fresh[first + count]) = (placeFor(key) + count, key);
          count += 1;
        }
      if count > 0 then chpl_open(keys, places[0], count);
      for k in 0..<count do keys[places[k]] = fresh[first + k];
      if isCompressed then if count > 0 then lines.rebuild(keys);
    } else for key in fresh do if positionOf(key) < 0 {
      insert(key);
      places[count] = changed;
      count += 1;
    }
    if count == 1 then changed = places[0];
  }

  // Returns whether it had the key.
  proc remove(const key: keyType) {
    const position = positionOf(key);
    if position >= 0 then removeAt(position);
    return position >= 0;
  }

  // Removes those that it has, in one change. It must be sorted.
  proc removeAll(in doomed: [] keyType) {
    import Sort;
    const nowhere: chpl_address;
    chpl_reallocate(places, {0..<doomed.size}, zeroed = false, kept = nowhere);
    for (place, key) in zip(places, doomed) do place = positionOf(key);
    if !Sort.isSorted(places) then Sort.sort(places);
    var count = 0;
    for place in places do
      if place >= 0 && (count == 0 || place != places[count - 1]) {
        places[count] = place;
        count += 1;
      }
    if count == 1 then removeAt(places[0]);
    if count <= 1 then return;
    closeAll(keys, places, count);
    if isCompressed then lines.rebuild(keys);
  }

  proc clear() do while keys.size > 0 do removeAt(keys.size - 1);

  // Repeats the latest change in `elements`, which hold those of `a` by position.
  proc repeatChange(ref elements: [], const ref a: [], model: []) {
    const growth = keys.size - elements.size;
    if isSorted then if growth < -1 && keys.size > 0 then
      return closeAll(elements, places, -growth);
    for 1..-growth do chpl_close(elements, if growth == -1 then changed else elements.size - 1, isSorted);
    if growth < 1 then return;
    chpl_open(elements, if growth == 1 then changed else places[0], growth);
    on elements do for k in 0..<growth do
      __primitive("initialize", __primitive("element", elements, if growth == 1 then changed else places[k]),
                  if isSorted then a.IRV else chpl_newElement(a, model));
  }

  proc removeAt(position: int) {
    if !isSorted {
      vacate(slotFor(keys[position]));
      if position < keys.size - 1 then slots[slotFor(keys[keys.size - 1])] = position + 1;
    }
    if isCompressed then lines.noteRemoved(keys[position]);
    changed = position;
    chpl_close(keys, position, isSorted);
  }

  // The position of the first key that is not below `key`.
  proc placeFor(const key: keyType) {
    if isCompressed then return lines.placeFor(keys, key);
    var low = 0, high = keys.size;
    while low < high {
      const middle = (low + high) / 2;
      if keys[middle] < key then low = middle + 1; else high = middle;
    }
    return low;
  }

  // The positions of a matrix's row, or of its column if those are what is compressed.
  inline proc line(i) {
    if isCompressed then return lines.positions(i);
    const last = (i, max(i.type)), end = placeFor(last);
    return placeFor((i, min(i.type)))..<end + (end < keys.size && keys[end] == last);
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
}

// A domain's hold on its table. A copy has a table of its own.
record chpl_tableHandle {
  type tableType;
  var table: tableType;

  proc init(type tableType) {
    this.tableType = tableType;
    table = tableType.create();
  }

  proc init(type tableType, table: tableType) {
    this.tableType = tableType;
    this.table = table;
    // Such a loop cannot outlast the array whose domain it asks for.
    if chpl_inEligibleLoop() != 0 { } else table.retain();
  }

  proc init=(other: chpl_tableHandle(?)) {
    tableType = other.tableType;
    table = other.table.copy();
    init this;
    if table.isSorted then table.parent.adopt(other.table.parent);
  }

  proc deinit() do if chpl_inEligibleLoop() != 0 { } else table.release();

  // Leaves the table to the arrays that use it, if there are any.
  proc ref unshare() {
    if table.users.read() == 1 then return;
    var own = this;
    table <=> own.table;
  }
}

proc type chpl_indexTable.create() {
  var table: (this: unmanaged)?;
  on here.parent do table = new (this: unmanaged)();
  belfry_array_list_keys(table!.keys.chpl_header, table!.number);
  return table!: unmanaged;
}

proc chpl_indexTable.copy() {
  const copy = this.type.create();
  for key in keys do copy.insert(key);
  return copy;
}
