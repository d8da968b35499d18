// Singly linked lists.

class chpl_listNode {
  type eltType;
  var data: eltType;
  var next: unmanaged chpl_listNode(eltType)?;
}

record LinkedList {
  type eltType;
  var size: int;
  var _first, _last: unmanaged chpl_listNode(eltType)?;

  proc init(type eltType) do this.eltType = eltType;

  proc init=(const ref other: LinkedList(?)) {
    this.init(other.eltType);
    concat(other);
  }

  proc ref deinit() do destroy();

  iter these() {
    var node = _first;
    while node {
      yield node!.data;
      node = node!.next;
    }
  }

  proc contains(const e: eltType) {
    for element in this do
      if element == e then return true;
    return false;
  }

  proc first() ref { chpl_need("called LinkedList.front"); return _first!.data; }
  proc last() ref { chpl_need("called LinkedList.last"); return _last!.data; }

  proc chpl_need(param what: string) {
    if boundsChecking && size == 0 then halt(what, " on empty list");
  }

  proc ref append(in e: eltType) do chpl_link(_last, e);
  proc ref prepend(in e: eltType) do chpl_link(nil, e);
  proc ref push_back(in e: eltType) do append(e);
  proc ref push_front(in e: eltType) do prepend(e);

  proc ref append(e: eltType, es: eltType ...) {
    append(e);
    for element in es do append(element);
  }

  // By count, since `l` may be this list.
  proc ref concat(const ref l: LinkedList(eltType)) {
    var node = l._first;
    for 1..l.size {
      append(node!.data);
      node = node!.next;
    }
  }

  // Removes the first element that equals `x`, if there is one.
  proc ref remove(x: eltType) {
    var before: _first.type, node = _first;
    while node && node!.data != x do (before, node) = (node, node!.next);
    if node then chpl_unlink(before);
  }

  proc ref pop_front(): eltType {
    chpl_need("pop_front");
    defer chpl_unlink(nil);
    return _first!.data;
  }

  proc ref destroy() do while size > 0 do chpl_unlink(nil);

  // These two work on the node after `before`, or with nil, on the first.

  proc ref chpl_link(before: _first.type, in e: eltType) {
    ref link = if before then before!.next else _first;
    link = new unmanaged chpl_listNode(eltType, e, link);
    if before == _last then _last = link;
    size += 1;
  }

  proc ref chpl_unlink(before: _first.type) {
    ref link = if before then before!.next else _first;
    const node = link;
    link = node!.next;
    if node == _last then _last = before;
    size -= 1;
    delete node;
  }
}

proc makeList(x...) {
  var made: LinkedList(x(0).type);
  for param i in 0..<x.size do made.append(x(i));
  return made;
}

operator =(ref target: LinkedList(?), in value: LinkedList(?)) {
  target.destroy();
  for element in value do target.append(element);
}

operator ==(const ref a: LinkedList(?), const ref b: LinkedList(?)) {
  if a.size != b.size then return false;
  for (x, y) in zip(a, b) do
    if x != y then return false;
  return true;
}

operator !=(const ref a: LinkedList(?), const ref b: LinkedList(?)) do return !(a == b);

// As text it is like an array, and otherwise it is a list.
proc LinkedList.serialize(writer, ref serializer) throws {
  use IOValues;
  if chpl_isPlain(serializer.type) {
    for (element, order) in zip(this, 0..) do writer.write(if order > 0 then " " else "", element);
  } else {
    var elements = serializer.startList(writer, size);
    for element in this do elements.writeElement(element);
    elements.endList();
  }
}

// As text it ends with its line.
proc ref LinkedList.deserialize(reader, ref deserializer) throws {
  import IO.defaultDeserializer;
  destroy();
  if deserializer.type == defaultDeserializer {
    var element: eltType;
    while !reader.matchNewline() && reader.read(element) do append(element);
  } else {
    var elements = deserializer.startList(reader);
    while elements.hasMore() do append(elements.readElement(eltType));
    elements.endList();
  }
}
