// Copies between nodes, many in a message.

private param batchSize = 4096;

// Belfry gathers all of a task's stores to a node anyway, so this has nothing to add.
record DstAggregator {
  type elemType;
  inline proc copy(ref dst: elemType, const in srcVal: elemType) do dst = srcVal;
  inline proc flush(freeBuffers = true) { }
}

// The copies from one node that have been put off, as addresses that are the same on every node.
private class Batch {
  var sources, targets: [0..<batchSize] int;
  var count: int;
}

record SrcAggregator {
  type elemType;
  var batches: [LocaleSpace] owned Batch?;

  proc init(type elemType) { this.elemType = elemType; }
  proc init=(other: SrcAggregator(?)) { elemType = other.elemType; }
  proc deinit() do flush();

  inline proc copy(ref dst: elemType, const ref src: elemType) {
    const node = __primitive("node of", __primitive("address", src));
    if __primitive("is plain", elemType) && node != here.id then putOff(node, numberOf(dst), numberOf(src));
    else dst = src;
  }

  proc flush(freeBuffers = true) do for node in LocaleSpace do if batches[node] != nil then fetch(node);

  proc putOff(node: int, target: int, source: int) {
    ref slot = chpl_at(__primitive("address", batches[node]), owned Batch?);
    if slot == nil then slot = new Batch();
    const batch = slot!;
    (batch.targets[batch.count], batch.sources[batch.count]) = (target, source);
    batch.count += 1;
    if batch.count == batchSize then fetch(node);
  }

  proc fetch(node: int) {
    const batch = batches[node]!, count = batch.count;
    if count == 0 || !__primitive("is plain", elemType) then return;
    const ref wanted = batch.sources[0..<count];
    var values: [0..<count] elemType;
    on Locales[node] {
      const sources = wanted, found = for source in sources do at(source, elemType);
      values = found;
    }
    for (value, target) in zip(values, batch.targets[0..<count]) do at(target, elemType) = value;
    batch.count = 0;
  }
}

private inline proc numberOf(const ref place) do
  return __primitive("toggle own tag", __primitive("convert", __primitive("address", place), int));

private inline proc at(number: int, type t) ref do
  return chpl_at(__primitive("convert", __primitive("toggle own tag", number), chpl_address), t);
