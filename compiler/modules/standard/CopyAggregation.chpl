// Copies between nodes. Belfry gathers all of a task's stores to a node into few messages, so the first
// of these has nothing to add. The second fetches each element by itself.

record DstAggregator {
  type elemType;
  inline proc copy(ref dst: elemType, const in srcVal: elemType) do dst = srcVal;
  inline proc flush(freeBuffers = true) { }
}

record SrcAggregator {
  type elemType;
  inline proc copy(ref dst: elemType, const ref src: elemType) do dst = src;
  inline proc flush(freeBuffers = true) { }
}
