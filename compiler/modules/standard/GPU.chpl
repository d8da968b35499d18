// Procedures for code that runs in kernels.

use CTypes;
public use GpuAlgorithms, GpuAttributes, GpuTransfers, GpuWarps;

private extern proc belfry_text_new(): chpl_address;
private extern proc belfry_text_word(text: chpl_address, word: uint);
private extern proc belfry_text_printf(text: chpl_address, site: chpl_cString);
private extern proc belfry_gpu_stream(site: chpl_cString): chpl_address;

// The `CUstream` on which this task's kernels go to the current GPU. The emulated GPU has `nil`.
proc getCurrentStream(): c_ptr(void) do
  return __primitive("convert", belfry_gpu_stream(chpl_site), int): c_ptr(void);

// Stops the program unless a GPU runs it. At the top level of a loop's body, it also makes it an
// error that the loop cannot become a kernel.
inline proc assertOnGpu() do __primitive("assert on gpu");

// The same as `write` and `writeln`, which work in kernels too.
inline proc gpuWrite() { }
pragma "rare"
inline proc gpuWrite(values...) do write((...values));
inline proc gpuWriteln() do writeln();
pragma "rare"
inline proc gpuWriteln(values...) do writeln((...values));

// Prints numbers and C strings with a format of C's `printf`.
inline proc gpuWritef(format) do belfry_text_printf(startPrintf(format), chpl_site);

inline proc gpuWritef(format, values...) {
  const text = startPrintf(format);
  for value in values {
    param isNumber = isIntegral(value) || isBool(value);
    belfry_text_word(text, if isNumber then 0 else if isReal(value) then 1 else 2);
    if isNumber then belfry_text_word(text, value: uint);
    else if isReal(value) then belfry_text_word(text, __primitive("reinterpret", value: real, uint));
    else belfry_text_word(text, addressOfString(value));
  }
  belfry_text_printf(text, chpl_site);
}

private inline proc startPrintf(format) {
  const text = belfry_text_new();
  belfry_text_word(text, addressOfString(format));
  return text;
}

private inline proc addressOfString(text: c_ptrConst(c_char)) do return text: c_uintptr;
private inline proc addressOfString(text: string) do return addressOfString(text.c_str());

// A count of cycles, of which there are `gpuClocksPerSec` in a second.
inline proc gpuClock(): uint do return __primitive("gpu clock");
proc gpuClocksPerSec(devNum: int) do return 1000 * (new DeviceAttributes(devNum)).clockRate;

// A loop that reaches one of the next four has a thread for each iteration, in their order.

inline proc setBlockSize(blockSize: integral) do __primitive("gpu set blockSize", blockSize);
inline proc syncThreads() do __primitive("gpu syncThreads");
inline proc syncWarp(mask: uint(32) = 0xffffffff) do __primitive("gpu syncWarp", mask);

// Uninitialised elements that the threads of a block share.
inline proc createSharedArray(type eltType, param size): c_ptr(eltType) {
  if !__primitive("is plain", eltType) then
    compilerError("shared memory cannot hold elements of the type ", eltType: string);
  return __primitive("gpu allocShared", size, eltType): c_ptr(eltType);
}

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
