// A queue whose greatest element comes out first.

private use ChapelBuffer, List;
public use Sort only defaultComparator, reverseComparator;
private use Sort only chpl_compare;

record heap {
  type eltType;
  param parSafe = false;
  var comparator: record = new defaultComparator();
  // The children of element i are 2i + 1 and 2i + 2, and neither is greater.
  var _elements: list(eltType);
  var _lock: chpl_lockType(parSafe);

  proc init(type eltType, param parSafe = false, comparator: record = new defaultComparator()) {
    this.eltType = eltType;
    this.parSafe = parSafe;
    this.comparator = comparator;
  }
}

proc createHeap(const ref elements, param parSafe = false, comparator = new defaultComparator()) {
  var made = new heap(elements.eltType, parSafe, comparator);
  made.push(elements);
  return made;
}

inline proc heap.size do return _elements.size;
inline proc heap.isEmpty() do return size == 0;

private inline proc isBelow(const ref h, i: int, j: int) do
  return chpl_compare(h._elements[i], h._elements[j], h.comparator) < 0;

inline proc heap.top() {
  const guard = chpl_guarding(_lock);
  if boundsChecking then
    __primitive("check", "halt reached - Called \"heap.top\" on an empty heap.", size > 0);
  return _elements[0];
}

proc ref heap.push(in element: eltType) lifetime this < element {
  const guard = chpl_guarding(_lock);
  var i = size;
  _elements.pushBack(element);
  while i > 0 && isBelow(this, (i - 1) / 2, i) {
    _elements[i] <=> _elements[(i - 1) / 2];
    i = (i - 1) / 2;
  }
}

proc ref heap.push(const ref elements: [] eltType) do for element in elements do push(element);
proc ref heap.push(const ref elements: list(eltType, ?)) do for element in elements do push(element);

inline proc ref heap.pop() {
  const guard = chpl_guarding(_lock);
  if boundsChecking then
    __primitive("check", "halt reached - Called \"heap.pop\" on an empty heap.", size > 0);
  if size > 1 then _elements[0] <=> _elements[size - 1];
  var greatest = _elements.popBack();
  sinkRoot(this);
  return greatest;
}

private proc sinkRoot(ref h) {
  var i = 0;
  while 2 * i + 1 < h.size {
    const child = 2 * i + 1 + (2 * i + 2 < h.size && isBelow(h, 2 * i + 1, 2 * i + 2));
    if !isBelow(h, i, child) then return;
    h._elements[i] <=> h._elements[child];
    i = child;
  }
}

// In no particular order.
iter heap.these() const ref do for element in _elements do yield element;
proc heap.toArray() do return _elements.toArray();

// Takes the elements out, from the greatest down.
iter ref heap.consume() do while !isEmpty() do yield pop();

proc heap.serialize(writer, ref serializer) throws do _elements.serialize(writer, serializer);
