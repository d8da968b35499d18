// Pseudorandom numbers from the generator PCG-XSH-RR (O'Neill, 2014).
//
// A stream has one generator for each 32 bits of its type, and each number takes one step of all of
// them. So any number can be computed from the seed and its position, and filling is parallel.

private param multiplier = 6364136223846793005: uint;

private record generator {
  var state, increment: uint;

  // Sequence number `sequence`, after `steps` steps.
  inline proc init(seed: int, sequence: int, steps: int) {
    init this;
    increment = (2 * sequence + 1): uint;
    state = (increment + seed: uint) * multiplier + increment;
    var factor = multiplier, term = increment, left = steps;
    while left > 0 {
      if left & 1 then state = state * factor + term;
      (term, factor, left) = ((factor + 1) * term, factor * factor, left >> 1);
    }
  }

  inline proc ref next() {
    const shuffled = ((state >> 18 ^ state) >> 27): uint(32), turn = (state >> 59): int;
    state = state * multiplier + increment;
    return shuffled >> turn | shuffled << (-turn & 31);
  }
}

private proc generatorCount(type t) param do
  return if t == bool then 1 else max(1, numBits(t) / 32);

record randomStream {
  type eltType;
  const seed: int;
  var _position: int;
  var _generators: generatorCount(eltType) * generator;

  proc init(type eltType) do this.init(eltType, chpl_freshSeed());

  inline proc init(type eltType, seed: int, position = 0) {
    if !isNumericType(eltType) && eltType != bool then
      compilerError("'randomStream' only supports numeric or bool types");
    this.eltType = eltType;
    this.seed = seed;
    _position = position;
    _generators = generatorsAt(generatorCount(eltType), seed, position);
  }
}

private inline proc generatorsAt(param count: int, seed: int, position: int) {
  const last = new generator(seed, count, position);
  return if count == 1 then (last,) else ((...generatorsAt(count - 1, seed, position)), last);
}

proc chpl_freshSeed() {
  extern proc getentropy(ref seed: int, size: int): int(32);
  var seed: int;
  if getentropy(seed, 8) != 0 then halt("the system gives no random seed");
  return seed;
}

// Single numbers

// The bits of a `t`, from the generators from `first` on.
private inline proc draw(type t, ref generators, param first = 0) {
  if isComplexType(t) {
    type part = real(numBits(t) / 2);
    const re = draw(part, generators);
    return (re, draw(part, generators, generators.size / 2)): t;
  } else {
    param size = if t == bool then 1 else numBits(t);
    var bits = generators(first).next(): uint;
    bits = if size == 64 then bits << 32 | generators(first + 1).next() else bits >> (32 - size);
    type wide = real(max(size, 32));
    return if isFloatType(t) then (bits: wide * (0.5 ** size): wide): t else bits: t;
  }
}

// Any integer, or a fraction from 0 to 1.
inline proc ref randomStream.next(): eltType {
  _position += 1;
  return draw(eltType, _generators);
}

// From `min` to `max`, both included.
inline proc ref randomStream.next(min: eltType, max: eltType): eltType {
  if isComplexType(eltType) {
    const (low, high) = (min, max), z = next();
    return ((high.re - low.re) * z.re + low.re, (high.im - low.im) * z.im + low.im): eltType;
  } else {
    if boundsChecking then
      __primitive("check", "halt reached - Cannot generate random numbers within empty range",
                  min <= max);
    if isFloatType(eltType) then return (max - min) * next(): real(numBits(eltType)) + min;
    else return (chpl_upTo(max: uint - min: uint) + min: uint): eltType;
  }
}

// From 0 to `most`. It takes one step, so a draw that would bias the result is replaced from
// sequences that nothing else uses.
inline proc ref randomStream.chpl_upTo(most: uint): uint {
  param narrowest = max(uint(32)): uint;
  const isWide = most > narrowest, largest = if isWide then max(uint) else narrowest;
  var bits = _generators(0).next(): uint, spare = 101;
  for param i in 1..<_generators.size {
    const more = _generators(i).next();
    if i == 1 then bits = if isWide then bits << 32 | more else more;
  }
  _position += 1;
  if most == largest then return bits;
  while bits < (largest - most) % (most + 1) {
    var high = new generator(seed, spare, _position - 1),
        low = new generator(seed, spare + 1, _position - 1);
    bits = if isWide then high.next(): uint << 32 | low.next() else high.next();
    spare += 2;
  }
  return bits % (most + 1);
}

// The next number is then the one at position `n`, counted from 0.
proc ref randomStream.skipTo(n: integral) throws {
  if n < 0 then throw new IllegalArgumentError("n", "it must not be negative");
  chpl_moveTo(n: int);
}

proc ref randomStream.chpl_moveTo(position: int) do
  (_position, _generators) = (position, generatorsAt(_generators.size, seed, position));

// Many numbers

// One for each index.
proc ref randomStream.next(d: domain(?)) {
  var numbers: [d] eltType;
  fill(numbers);
  return numbers;
}

proc ref randomStream.next(d: domain(?), min: eltType, max: eltType) {
  var numbers: [d] eltType;
  fill(numbers, min, max);
  return numbers;
}

proc ref randomStream.fill(ref arr: []) do chpl_fill(arr, none, none);
proc ref randomStream.fill(ref arr: [], min: eltType, max: eltType) do chpl_fill(arr, min, max);

// Enough numbers that finding the first costs little beside them.
private param runSize = 64;

private proc fillRuns(ref arr: [], type eltType, seed: int, start: int, low, high) {
  const indices = arr.domain, size = arr.size;
  forall first in 0..<size by runSize {
    var stream = new randomStream(eltType, seed, start + first);
    for order in first..<min(first + runSize, size) do
      arr[indices.orderToIndex(order)] = if low.type == nothing then stream.next()
                                         else stream.next(low, high);
  }
}

proc ref randomStream.chpl_fill(ref arr: [], low, high) {
  const start = _position, size = arr.size;
  if chpl_inEligibleLoop() != 0 then fillRuns(arr, eltType, seed, start, low, high);
  else on arr do fillRuns(arr, eltType, seed, start, low, high);
  chpl_moveTo(start + size);
}

// Choosing

proc ref randomStream.shuffle(ref arr: []) {
  const indices = arr.domain;
  for order in 0..<arr.size by -1 {
    const other = chpl_upTo(order: uint): int;
    if other != order then arr[indices.orderToIndex(order)] <=> arr[indices.orderToIndex(other)];
  }
}

// These take an array, a domain or a range, each under a name of its own.

proc ref randomStream.permute(const arr: []) do return permuted(this, arr);
proc ref randomStream.permute(d: domain(?)) do return permuted(this, d);
proc ref randomStream.permute(r: range(?)) do return permuted(this, r);

proc ref randomStream.choose(const arr: []) do return chosen(this, arr);
proc ref randomStream.choose(d: domain(?)) do return chosen(this, d);
proc ref randomStream.choose(r: range(?)) do return chosen(this, r);

proc ref randomStream.sample(const arr: [], n: int, withReplacement = false) throws do
  return sampled(this, arr, n, none, withReplacement);
proc ref randomStream.sample(d: domain(?), n: int, withReplacement = false) throws do
  return sampled(this, d, n, none, withReplacement);
proc ref randomStream.sample(r: range(?), n: int, withReplacement = false) throws do
  return sampled(this, r, n, none, withReplacement);

// The chance of each is in proportion to its weight.
proc ref randomStream.sample(const arr: [], n: int, weights: [], withReplacement = false) throws do
  return sampled(this, arr, n, weights, withReplacement);
proc ref randomStream.sample(d: domain(?), n: int, weights: [], withReplacement = false) throws do
  return sampled(this, d, n, weights, withReplacement);
proc ref randomStream.sample(r: range(?), n: int, weights: [], withReplacement = false) throws do
  return sampled(this, r, n, weights, withReplacement);

private proc permuted(ref stream, const x) {
  var shuffled = for element in x do element;
  stream.shuffle(shuffled);
  return shuffled;
}

private proc at(const x, order: int) do
  return if isArray(x) then x[x.domain.orderToIndex(order)] else x.orderToIndex(order);

private proc chosen(ref stream, const x) {
  if x.size == 0 then halt("Cannot choose from an empty array, domain or range");
  return at(x, stream.chpl_upTo((x.size - 1): uint): int);
}

private proc sampled(ref stream, const x, n: int, weights, withReplacement: bool) throws {
  use RandomSamples;
  if n < 1 || x.size == 0 || !withReplacement && n > x.size then
    throw new IllegalArgumentError("n", "there is no sample of that size");
  var orders: [0..<n] int;
  if weights.type == nothing then drawEvenly(stream, orders, x.size, withReplacement);
  else drawByWeight(stream, orders, x.size, weights, withReplacement);
  return for order in orders do at(x, order);
}

proc randomStream.serialize(writer, ref serializer) throws do
  writer.write("randomStream(eltType = ", eltType: string, ", seed = ", seed, ")");

// Each of these makes a stream for one call.

proc fillRandom(ref arr: [] ?t, seed = chpl_freshSeed()) do new randomStream(t, seed).fill(arr);
proc fillRandom(ref arr: [] ?t, min: t, max: t, seed = chpl_freshSeed()) do
  new randomStream(t, seed).fill(arr, min, max);
proc shuffle(ref arr: [], seed = chpl_freshSeed()) do new randomStream(int, seed).shuffle(arr);

proc permute(const arr: [], seed = chpl_freshSeed()) do
  return new randomStream(int, seed).permute(arr);
proc permute(d: domain(?), seed = chpl_freshSeed()) do
  return new randomStream(int, seed).permute(d);
proc permute(r: range(?), seed = chpl_freshSeed()) do
  return new randomStream(int, seed).permute(r);

proc choose(const arr: [], seed = chpl_freshSeed()) do
  return new randomStream(int, seed).choose(arr);
proc choose(d: domain(?), seed = chpl_freshSeed()) do
  return new randomStream(int, seed).choose(d);
proc choose(r: range(?), seed = chpl_freshSeed()) do
  return new randomStream(int, seed).choose(r);

proc sample(const arr: [], n: int, withReplacement = false, seed = chpl_freshSeed()) throws do
  return new randomStream(int, seed).sample(arr, n, withReplacement);
proc sample(d: domain(?), n: int, withReplacement = false, seed = chpl_freshSeed()) throws do
  return new randomStream(int, seed).sample(d, n, withReplacement);
proc sample(r: range(?), n: int, withReplacement = false, seed = chpl_freshSeed()) throws do
  return new randomStream(int, seed).sample(r, n, withReplacement);
