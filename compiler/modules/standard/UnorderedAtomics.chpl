// Atomic updates in no set order. Belfry gathers a loop's updates for each node anyway.

inline proc ref _atomic.unorderedAdd(val: valType) do add(val);
inline proc ref _atomic.unorderedSub(val: valType) do sub(val);
inline proc ref _atomic.unorderedOr(val: valType) do or(val);
inline proc ref _atomic.unorderedAnd(val: valType) do and(val);
inline proc ref _atomic.unorderedXor(val: valType) do xor(val);

inline proc unorderedAtomicTaskFence() do atomicFence();
