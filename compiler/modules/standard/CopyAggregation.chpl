// Copies that are gathered into few messages between nodes. On one node each is made at once.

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
