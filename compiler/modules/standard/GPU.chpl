// Procedures for code that runs in kernels.

// Stops the program unless a GPU runs it. At the top level of a loop's body, it also makes it an
// error that the loop cannot become a kernel.
inline proc assertOnGpu() do __primitive("assert on gpu");

// The same as `write` and `writeln`, which work in kernels too.
inline proc gpuWrite() { }
inline proc gpuWrite(values...) do write((...values));
inline proc gpuWriteln() do writeln();
inline proc gpuWriteln(values...) do writeln((...values));

// Each of these updates `x` in one step and returns its old value. They work on the host too.
inline proc gpuAtomicAdd(ref x: ?T, val: T): T do return update("add", x, val);
inline proc gpuAtomicSub(ref x: ?T, val: T): T do return update("sub", x, val);
inline proc gpuAtomicExch(ref x: ?T, val: T): T do return update("exchange", x, val);
inline proc gpuAtomicMin(ref x: ?T, val: T): T do return update("min", x, val);
inline proc gpuAtomicMax(ref x: ?T, val: T): T do return update("max", x, val);
inline proc gpuAtomicAnd(ref x: ?T, val: T): T do return update("and", x, val);
inline proc gpuAtomicOr(ref x: ?T, val: T): T do return update("or", x, val);
inline proc gpuAtomicXor(ref x: ?T, val: T): T do return update("xor", x, val);

// Adds 1, but goes from `val` or above to 0.
inline proc gpuAtomicInc(ref x: uint(?), val: x.type) do return update("inc", x, val);

// Subtracts 1, but goes from 0, or from above `val`, to `val`.
inline proc gpuAtomicDec(ref x: uint(?), val: x.type) do return update("dec", x, val);

// Stores `val` if `x` has the bits of `cmp`.
inline proc gpuAtomicCAS(ref x: ?T, cmp: T, val: T): T {
  checkAtomicType(T);
  return __primitive("atomic", "compare_exchange", "relaxed", x, cmp, val);
}

private inline proc update(param name: string, ref x, val) {
  checkAtomicType(x.type);
  return chpl_atomic(name, memoryOrder.relaxed, x, val);
}

private proc checkAtomicType(type t) param {
  if !(isIntegralType(t) || isRealType(t) || t == bool) then
    compilerError("there are no atomic operations on the type ", t: string);
  return true;
}
