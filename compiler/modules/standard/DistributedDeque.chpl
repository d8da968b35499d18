// A queue with two ends that the tasks of all locales may use. The first target keeps the elements.

public use Collection;
private use ChapelBuffer, ChapelRing;

enum Ordering { NONE, FIFO, LIFO }

class DistributedDequeImpl: CollectionImpl(?) {
  // How many elements it can hold, or -1 for any number.
  const cap: int;
  const targetLocDom: domain(1);
  const targetLocales: [targetLocDom] locale;
  var _elements: chpl_ring(eltType);
  var _lock: atomic bool;

  proc init(type eltType, cap = -1, targetLocales: [] locale = Locales) {
    super.init(eltType);
    this.cap = cap;
    targetLocDom = {0..<targetLocales.size};
    this.targetLocales = reshape(targetLocales, targetLocDom);
  }

  // False if it is full.
  proc _push(elt: eltType, atFront: bool) {
    var hasRoom: bool;
    on this {
      const guard = chpl_guarding(_lock);
      hasRoom = cap < 0 || _elements.size < cap;
      if hasRoom then if atFront then _elements.pushFront(elt); else _elements.pushBack(elt);
    }
    return hasRoom;
  }

  proc _pop(atFront: bool) {
    var popped: (bool, eltType);
    on this {
      const guard = chpl_guarding(_lock);
      popped = _elements.tryPop(atFront);
    }
    return popped;
  }

  proc pushFront(elt: eltType): bool do return _push(elt, atFront = true);
  proc pushBack(elt: eltType): bool do return _push(elt, atFront = false);
  proc popFront(): (bool, eltType) do return _pop(atFront = true);
  proc popBack(): (bool, eltType) do return _pop(atFront = false);

  proc enqueue(elt: eltType): bool do return pushBack(elt);
  proc dequeue(): (bool, eltType) do return popFront();
  proc push(elt: eltType): bool do return pushBack(elt);
  proc pop(): (bool, eltType) do return popBack();
  override proc add(elt: eltType): bool do return pushBack(elt);
  override proc remove(): (bool, eltType) do return popFront();
  override proc getSize(): int do return _elements.size;

  // Loops walk a copy, so their bodies may use the deque.
  proc _copy() {
    const guard = chpl_guarding(_lock);
    return _elements.toArray();
  }

  override iter these(): eltType do for elt in _copy() do yield elt;
}

// Its copies are one deque.
record DistDeque {
  type eltType;
  var _impl: shared DistributedDequeImpl(eltType)?;

  proc init(type eltType, cap = -1, targetLocales: [] locale = Locales) {
    if targetLocales.size == 0 then halt("a deque needs at least one target locale");
    this.eltType = eltType;
    init this;
    on targetLocales.first do _impl = new shared DistributedDequeImpl(eltType, cap, targetLocales);
  }

  inline proc _value do return _impl!;
  forwarding _value;

  iter these(param order = Ordering.NONE) {
    const elements = _value._copy();
    for i in elements.domain by (if order == Ordering.LIFO then -1 else 1) do yield elements[i];
  }

  iter these(param order = Ordering.NONE, param tag: iterKind) where tag == iterKind.standalone {
    if order != Ordering.NONE then compilerError("a parallel loop over a deque has no order");
    const elements = _value._copy();
    forall elt in elements do yield elt;
  }
}
