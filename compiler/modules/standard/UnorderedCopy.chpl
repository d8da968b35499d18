// Copies in no set order. Belfry gathers a task's stores to each node anyway.

inline proc unorderedCopy(ref dst, const src) {
  if isArray(dst) && isArray(src) {
    forall (target, source) in zip(dst, src) do unorderedCopy(target, source);
  } else if isArray(dst) {
    forall target in dst do unorderedCopy(target, src);
  } else if dst.type == src.type && isPODType(dst.type) {
    dst = src;
  } else {
    compilerError("unorderedCopy is only supported between identical trivially copyable types");
  }
}

inline proc unorderedCopyTaskFence() do atomicFence();
