// A pool of work for depth-first searches. Each task of each locale has a segment, from which it
// takes its newest element. Once that is empty, it takes the oldest of another segment.

public use Collection;
private use ChapelBuffer, ChapelRing;

config const distributedBagInitialSegmentCap = 1024;
config const distributedBagMaxSegmentCap = 1024 * 1024;
config const distributedBagWorkStealingMinElts = 1;

// Where a task starts to look for work: at a scattered place, or at its next neighbour.
enum victimPolicy { RAND, RING }

record chpl_segment {
  type eltType;
  var elements: chpl_ring(eltType);
  var lock: atomic bool;
  // How often its task has looked elsewhere.
  var searches: atomic uint;

  proc ref take(oldest: bool, atLeast = 1): (bool, eltType) {
    const guard = chpl_guarding(lock);
    if elements.size >= atLeast then return elements.tryPop(atFront = oldest);
    var nothingFound: (bool, eltType);
    return nothingFound;
  }

  proc toArray() {
    const guard = chpl_guarding(lock);
    return elements.toArray();
  }
}

// Every node has one, even if it is no target, so that nothing that its tasks add is lost.
class DistributedBagImpl: CollectionImpl(?) {
  const targetLocDom: domain(1);
  const targetLocales: [targetLocDom] locale;
  var pid = nullPid;
  var _segments: [0..<here.maxTaskPar] chpl_segment(eltType);

  proc init(type eltType, targetLocales: [] locale = Locales) {
    super.init(eltType);
    targetLocDom = {0..<targetLocales.size};
    this.targetLocales = reshape(targetLocales, targetLocDom);
    init this;
    for segment in _segments do segment.elements.reserve(distributedBagInitialSegmentCap);
  }

  proc dsiGetPrivatizeData() do return 0;
  proc dsiPrivatize(data) do return new unmanaged DistributedBagImpl(eltType, targetLocales);
  inline proc _local do return chpl_getPrivatizedCopy(unmanaged DistributedBagImpl(eltType), pid);

  proc _segmentOf(taskId: int) ref {
    if !_segments.domain.contains(taskId) then
      halt("a bag's 'taskId' must be in 0..<", _segments.size, ", but is ", taskId);
    return _segments[taskId];
  }

  // False if the segment is full.
  proc add(elt: eltType, taskId: int): bool {
    ref segment = _segmentOf(taskId);
    const guard = chpl_guarding(segment.lock);
    if segment.elements.size >= distributedBagMaxSegmentCap then return false;
    segment.elements.pushBack(elt);
    return true;
  }

  // Returns how many it could add.
  proc addBulk(elts, taskId: int): int {
    var added = 0;
    for elt in elts do if add(elt, taskId) then added += 1; else break;
    return added;
  }

  // Whether it found an element, and then that or else a default value.
  proc remove(taskId: int, param policy = victimPolicy.RAND): (bool, eltType) {
    ref own = _segmentOf(taskId);
    var found = own.take(oldest = false);
    if found(0) then return found;
    const skip = if policy == victimPolicy.RING then 1
                 else (own.searches.fetchAdd(1) * 0x9E3779B97F4A7C15 >> 33): int;
    found = _steal(taskId + skip);
    for step in 0..<numLocales {
      const node = Locales[(here.id + skip + step) % numLocales];
      if !found(0) && node.id != here.id then on node do found = _local._steal(taskId + skip);
    }
    return found;
  }

  proc _steal(start: int) {
    var found: (bool, eltType);
    for step in 0..<_segments.size do if !found(0) then
      found = _segments[(start + step) % _segments.size].take(oldest = true,
                                                              distributedBagWorkStealingMinElts);
    return found;
  }

  override proc getSize(): int {
    var total: atomic int;
    coforall node in Locales do on node do
      for segment in _local._segments do total.add(segment.elements.size);
    return total.read();
  }

  override proc clear() {
    coforall node in Locales do on node do for segment in _local._segments {
      const guard = chpl_guarding(segment.lock);
      segment.elements.clear();
    }
  }

  // Loops walk a copy of each segment in turn, so their bodies may use the bag.
  override iter these(): eltType {
    for node in Locales {
      var part: unmanaged DistributedBagImpl(eltType)?;
      on node do part = _local;
      for segment in part!._segments do for elt in segment.toArray() do yield elt;
    }
  }
}

class chpl_bagOwner {
  type eltType;
  const original: unmanaged DistributedBagImpl(eltType);

  proc deinit() {
    on original do _freePrivatizedClass(original.pid, original);
    delete original;
  }
}

// Its copies are one bag.
record distBag: writeSerializable {
  type eltType;
  var _owner: shared chpl_bagOwner(eltType);
  var _pid: int;

  proc init(type eltType, targetLocales: [] locale = Locales) {
    const original = new unmanaged DistributedBagImpl(eltType, targetLocales);
    this.eltType = eltType;
    _owner = new shared chpl_bagOwner(eltType, original);
    _pid = _newPrivatizedClass(original);
  }

  inline proc _value do return chpl_getPrivatizedCopy(unmanaged DistributedBagImpl(eltType), _pid);
  forwarding _value;

  iter these() do for elt in _value.these() do yield elt;

  iter these(param tag: iterKind) where tag == iterKind.standalone do
    coforall node in Locales do on node do
      forall segment in _value._segments do for elt in segment.toArray() do yield elt;

  proc serialize(writer, ref serializer) throws {
    const all = for elt in these() do elt;
    var elements = serializer.startList(writer, all.size);
    for elt in all do elements.writeElement(elt);
    elements.endList();
  }
}
