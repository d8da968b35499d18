// What the 32 lanes of a warp do together. All those that have an iteration must make the same call.

param gpuWarpSize = 32;

// This thread's place in its warp.
inline proc gpuLane(): int do return __primitive("gpu threadIdx x") % gpuWarpSize;

// A bit for each lane, which is set if its `vote` is true.
inline proc gpuBallot(vote: bool): uint(32) do return __primitive("gpu ballot", vote);
inline proc gpuAny(vote: bool) do return gpuBallot(vote) != 0;
inline proc gpuAll(vote: bool) do return gpuBallot(!vote) == 0;

// The `value` of another lane, or this lane's own if there is no such lane.
inline proc gpuShuffle(value, lane: int) {
  const theirs = chpl_fromLane(value, lane & (gpuWarpSize - 1));
  return if exists(lane) then theirs else value;
}

inline proc gpuShuffleDown(value, distance: int) do return gpuShuffle(value, gpuLane() + distance);
inline proc gpuShuffleUp(value, distance: int) do return gpuShuffle(value, gpuLane() - distance);
inline proc gpuShuffleXor(value, bits: int) do return gpuShuffle(value, gpuLane() ^ bits);

// Every lane gets the total of the warp's values, with the same bits.
inline proc gpuWarpSum(value) do return total("+", value);
inline proc gpuWarpMin(value) do return total("min", value);
inline proc gpuWarpMax(value) do return total("max", value);

private inline proc total(param op: string, in value) {
  for param round in 0..<5 {
    const source = gpuLane() + (1 << round), theirs = gpuShuffle(value, source);
    if exists(source) then value = chpl_reduceCombine(op, value, theirs);
  }
  return chpl_fromLane(value, 0);
}

private inline proc exists(lane: int) {
  const present = gpuBallot(true);
  return lane >= 0 && lane < gpuWarpSize && (present >> lane) % 2 == 1;
}

// The hardware passes 32 bits at a time.
inline proc chpl_fromLane(value: ?t, lane: int): t {
  if t == uint(32) then return __primitive("gpu shuffle", value, lane);
  else if t == uint then
    return chpl_fromLane((value >> 32): uint(32), lane): uint << 32 | chpl_fromLane(value: uint(32), lane);
  else if t == int then return chpl_fromLane(value: uint, lane): t;
  else if isIntegralType(t) || t == bool then return chpl_fromLane(value: uint(32), lane): t;
  else if isRealType(t) {
    const bits = __primitive("reinterpret", value, uint(numBits(t)));
    return __primitive("reinterpret", chpl_fromLane(bits, lane), t);
  } else if isComplexType(t) then
    return (chpl_fromLane(value.re, lane), chpl_fromLane(value.im, lane)): t;
  else if isTupleType(t) {
    var theirs: t;
    for param part in 0..<value.size do theirs(part) = chpl_fromLane(value(part), lane);
    return theirs;
  } else {
    compilerError("the lanes of a warp cannot pass each other a value of the type ", t: string);
    return value;
  }
}
