// A queue whose greatest element comes out first.

private use ChapelBuffer, List;
public use Sort only defaultComparator, reverseComparator;
private use Sort only chpl_compare;

record heap {
  type eltType;
  param parSafe = false;
  var comparator: record = new defaultComparator();
  // No element is greater than its parent, which for element i is i / 2. So the first has one
  // child, and equal elements come out in the order that they do in `chpl`'s.
  var _elements: list(eltType);
  var _lock: chpl_lockType(parSafe);

  proc init(type eltType, param parSafe = false, comparator: record = new defaultComparator()) {
    this.eltType = eltType;
    this.parSafe = parSafe;
    this.comparator = comparator;
  }

  proc init=(const ref other: heap(?)) {
    this.init(other.eltType, if this.type.parSafe == ? then other.parSafe else this.type.parSafe,
              other.comparator);
    _elements = other._elements;
  }
}

// Of a list or an array.
proc createHeap(const ref x, param parSafe = false,
                comparator: record = new defaultComparator()) {
  var made = new heap(x.eltType, parSafe, comparator);
  made._elements = x;
  for i in made._elements.indices by -1 do sink(made, i);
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
  while i > 0 && isBelow(this, i / 2, i) {
    _elements[i] <=> _elements[i / 2];
    i = i / 2;
  }
}

proc ref heap.push(const ref x: [] eltType) do for element in x do push(element);
proc ref heap.push(const ref x: list(eltType, ?)) do for element in x do push(element);

inline proc ref heap.pop() {
  const guard = chpl_guarding(_lock);
  if boundsChecking then
    __primitive("check", "halt reached - Called \"heap.pop\" on an empty heap.", size > 0);
  if size > 1 then _elements[0] <=> _elements[size - 1];
  var greatest = _elements.popBack();
  sink(this, 0);
  return greatest;
}

private proc sink(ref h, in i: int) {
  while 2 * i < h.size {
    const child = 2 * i + (2 * i + 1 < h.size && isBelow(h, 2 * i, 2 * i + 1));
    if !isBelow(h, i, child) then return;
    h._elements[i] <=> h._elements[child];
    i = child;
  }
}

// In no particular order.
iter heap.these() ref do for element in _elements do yield element;
proc heap.toArray() do return _elements.toArray();

// Takes the elements out, from the greatest down.
iter ref heap.consume() do while !isEmpty() do yield pop();

proc heap.serialize(writer, ref serializer) throws do _elements.serialize(writer, serializer);

// What a heap wrote is in order already, so that its equal elements keep their turns.
proc ref heap.deserialize(reader, ref deserializer) throws {
  const guard = chpl_guarding(_lock);
  defer for i in _elements.indices by -1 do sink(this, i);
  _elements.deserialize(reader, deserializer);
}
