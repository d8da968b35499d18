// A queue that grows and shrinks at both ends.

private use ChapelBuffer;

record chpl_ring {
  type eltType;
  // Its capacity is 0 or a power of two.
  var slots: chpl_buffer(eltType);
  var start, size: int;

  proc init(type eltType) do this.eltType = eltType;
  proc deinit() do clear();

  // Positions count from the front.
  inline proc box(position: int) ref do return slots.box((start + position) & (slots.capacity - 1));

  // For a new ring.
  proc ref reserve(count: int) {
    var capacity = 8;
    while capacity < count do capacity *= 2;
    slots.resize(capacity);
  }

  proc ref makeRoom() {
    if size < slots.capacity then return;
    slots.resize(max(2 * size, 8));
    for slot in 0..<start do chpl_relocate(slots.box(size + slot), slots.box(slot));
  }

  proc ref pushBack(in element: eltType) {
    makeRoom();
    chpl_put(box(size), element);
    size += 1;
  }

  proc ref pushFront(in element: eltType) {
    makeRoom();
    start = (start - 1) & (slots.capacity - 1);
    chpl_put(box(0), element);
    size += 1;
  }

  proc ref popBack() {
    size -= 1;
    return chpl_take(box(size));
  }

  proc ref popFront() {
    (start, size) = ((start + 1) & (slots.capacity - 1), size - 1);
    return chpl_take(box(-1));
  }

  // Whether there was an element, and then that or else a default value.
  proc ref tryPop(atFront: bool): (bool, eltType) {
    if size > 0 then return (true, if atFront then popFront() else popBack());
    var default: eltType;
    return (false, default);
  }

  proc ref clear() {
    for position in 0..<size do chpl_discard(box(position));
    size = 0;
  }

  proc toArray() do return for position in 0..<size do box(position).value;
}
