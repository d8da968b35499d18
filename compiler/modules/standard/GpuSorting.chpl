// Stable sorts that run on the GPU where the task and the array are. Modules Sort and GPU call these.

use BitOps, CTypes, GpuAttributes, GpuWarps;

// Unsigned bits that are in the order of the numbers, with any NaN last and the two zeros equal.
inline proc chpl_orderedBits(number: ?t) {
  type bits = uint(numBits(t));
  param top = 1: bits << (numBits(t) - 1);
  if isUintType(t) then return number;
  else if isIntType(t) then return number: bits ^ top;
  else {
    const own = __primitive("reinterpret", number, bits);
    return if number != number then max(bits) else if number < 0 then ~own else own | top;
  }
}

// The orders of a radix sort. Each gives the bits that an element goes by.
record chpl_byValue {
  param descends: bool;
  inline proc bitsOf(x) do return if descends then ~chpl_orderedBits(x) else chpl_orderedBits(x);
}

record chpl_byFirst {
  inline proc bitsOf(pair) do return pair(0);
}

// Sorts plain elements by the numbers that `keyer.key` gives for them.
proc chpl_sortByKey(ref A: [], keyer, param descends: bool) {
  const order = new chpl_byValue(descends), unsorted: [0..<A.size] A.eltType = A;
  var pairs = foreach i in unsorted.domain do (order.bitsOf(keyer.key(unsorted[i])), i);
  chpl_radixSort(pairs, new chpl_byFirst());
  foreach (element, pair) in zip(A, pairs) do element = unsorted[pair(1)];
}

private param digitBits = 8, digits = 1 << digitBits, lanes = gpuWarpSize, warps = digits / lanes;

// Sorts by one digit at a time, from the lowest. It skips a digit that all the elements share.
proc chpl_radixSort(ref A: [] ?t, order) {
  if A.strides != strideKind.one {
    var packed: [0..<A.size] t = A;
    chpl_radixSort(packed, order);
    A = packed;
  } else if A.size > 1 {
    var spare: [0..<A.size] t = noinit;
    var (from, to) = (c_ptrTo(A[A.dim(0).first]), c_ptrTo(spare[0]));
    var counts: [0..<passesOf(t, order) * digits] int;
    countDigits(from, A.size, order, c_ptrTo(counts[0]));
    var statuses: [0..<divCeil(A.size, tileOf(t)) * digits] uint;
    var moves = 0;
    for pass in 0..<passesOf(t, order) {
      var isShared = false;
      for digit in 0..<digits do isShared ||= counts[pass * digits + digit] == A.size;
      if !isShared {
        distribute(from, to, A.size, order, pass, c_ptrTo(counts[0]), c_ptrTo(statuses[0]));
        from <=> to;
        moves += 1;
      }
    }
    if moves % 2 == 1 then A = spare;
  }
}

private proc passesOf(type t, order) param {
  var example: t;
  return numBits(order.bitsOf(example).type) / digitBits;
}

// The elements of a thread, and of its block.
private proc shareOf(type t) param do return if isTupleType(t) then 8 else 16;
private proc tileOf(type t) param do return shareOf(t) * digits;

private inline proc divCeil(a: int, b: int) do return (a + b - 1) / b;

private inline proc digitOf(bits, pass: int) do return (bits >> (pass * digitBits)): uint(32) % digits;

// How many elements have each digit, for every pass.
private proc countDigits(elements: c_ptr(?t), size: int, order, counts: c_ptr(int)) {
  param passes = passesOf(t, order), batch = 4;
  const threads = min(divCeil(size, tileOf(t)), 1024) * digits;
  @gpu.blockSize(digits)
  foreach thread in 0..<threads {
    const bins = blockMemory(uint(32), passes * digits), own = thread % digits;
    for param pass in 0..<passes do bins[pass * digits + own] = 0;
    __primitive("gpu syncThreads");
    var first = thread;
    while first < size {
      var loaded: batch * t;
      for param k in 0..<batch do loaded(k) = elements[min(first + k * threads, size - 1)];
      for param k in 0..<batch do
        if first + k * threads < size then
          for param pass in 0..<passes do
            add(bins[pass * digits + digitOf(order.bitsOf(loaded(k)), pass)], 1);
      first += batch * threads;
    }
    __primitive("gpu syncThreads");
    for param pass in 0..<passes do add(counts[pass * digits + own], bins[pass * digits + own]);
  }
}

// Moves each element to its place by one digit. A block sorts a tile in shared memory, so that it
// stores runs of neighbours. It has a thread for each digit.
private proc distribute(from: c_ptr(?t), to: c_ptr(t), size: int, order, pass: int,
                        counts: c_ptr(int), statuses: c_ptr(uint)) {
  param share = shareOf(t), tileSize = tileOf(t);
  @gpu.blockSize(digits)
  foreach thread in 0..<divCeil(size, tileSize) * digits {
    const tile = thread / digits, own = __primitive("gpu threadIdx x"): uint(32);
    const present = min(size - tile * tileSize, tileSize): uint(32);
    const sorted = blockMemory(t, tileSize), moves = blockMemory(int, digits);
    const bins = blockMemory(uint(32), warps * digits), warpsBins = bins + own / lanes * digits;

    // A warp takes a stretch of the tile. What lies past the end gets the last digit.
    var elements: share * t, ranks: share * uint(32);
    const first = own / lanes * (lanes * share) + own % lanes, start = from + tile * tileSize;
    for param k in 0..<share do elements(k) = start[min(first + k * lanes, present - 1)];
    for param k in 0..<digits / lanes do warpsBins[k * lanes + own % lanes] = 0;
    for param k in 0..<share {
      const digit = digitOf(order.bitsOf(elements(k)), pass);
      ranks(k) = rankInWarp(if first + k * lanes < present then digit else digits - 1, own % lanes, warpsBins);
    }
    __primitive("gpu syncThreads");

    var count: uint(32);
    for param warp in 0..<warps do count += bins[warp * digits + own];
    if tile > 0 then publish(statuses[tile * digits + own], pass, count, isWhole=false);
    var place = sumBefore(count, own);
    const inTile = place;
    for param warp in 0..<warps do (bins[warp * digits + own], place) = (place, place + bins[warp * digits + own]);
    __primitive("gpu syncThreads");
    for param k in 0..<share do sorted[warpsBins[ranks(k) % digits] + ranks(k) / digits] = elements(k);

    // The first tile finds where each digit starts, and the others learn that from it.
    const earlier = if tile == 0 then sumBefore(counts[pass * digits + own], own)
                    else lookBack(statuses + own, tile, pass);
    publish(statuses[tile * digits + own], pass, earlier + count, isWhole=true);
    moves[own] = earlier - inTile;
    __primitive("gpu syncThreads");
    for param k in 0..<share {
      const slot = k * digits + own, element = sorted[slot];
      if slot < present then to[moves[digitOf(order.bitsOf(element), pass)] + slot] = element;
    }
  }
}

// Counts an element in its warp's bins. Returns its digit, plus `digits` times how many came before.
private inline proc rankInWarp(digit: uint(32), lane: uint(32), bins: c_ptr(uint(32))) {
  var peers = max(uint(32));
  for param bit in 0..<digitBits {
    const isSet = digit & 1 << bit != 0, voters = __primitive("gpu ballot", isSet);
    peers &= if isSet then voters else ~voters;
  }
  const below = popCount(peers & ((1: uint(32) << lane) - 1));
  __primitive("gpu syncWarp", max(uint(32)));
  const earlier = bins[digit];
  __primitive("gpu syncWarp", max(uint(32)));
  if below == 0 then bins[digit] = earlier + popCount(peers);
  return (earlier + below) * digits + digit;
}

// The sum of the values of the block's threads before this one.
private inline proc sumBefore(value: ?t, thread: uint(32)): t {
  const ofWarps = blockMemory(t, warps), lane = thread % lanes;
  var sum = value;
  for param round in 0..<5 {
    const theirs = chpl_fromLane(sum, lane - (1: uint(32) << round));
    if lane >= 1 << round then sum += theirs;
  }
  if lane == lanes - 1 then ofWarps[thread / lanes] = sum;
  __primitive("gpu syncThreads");
  for param warp in 0..<warps - 1 do if warp < thread / lanes then sum += ofWarps[warp];
  return sum - value;
}

// A status has a count, below a tag that says in which pass it was made and how far it goes.
private param countBits = 56;

private inline proc publish(ref status: uint, pass: int, count, isWhole: bool) {
  const tag = (2 * pass + 1 + isWhole): uint;
  __primitive("atomic", "exchange", "relaxed", status, tag << countBits | count: uint);
}

// Where the tile's first element with some digit goes. Earlier tiles have all started.
private inline proc lookBack(statuses: c_ptr(uint), in tile: int, pass: int) {
  var sum = 0, tag = 0;
  do {
    const status = __primitive("atomic", "read", "relaxed", statuses[(tile - 1) * digits]);
    tag = (status >> countBits): int - 2 * pass;
    if tag > 0 then (sum, tile) = (sum + (status % (1: uint << countBits)): int, tile - 1);
  } while tag < 2;
  return sum;
}

private inline proc blockMemory(type t, param count) do
  return __primitive("gpu allocShared", count, t): c_ptr(t);

private inline proc add(ref total: ?t, amount) { chpl_atomic("add", memoryOrder.relaxed, total, amount: t); }

// Sorts plain elements by merging ever longer runs. `order.precedes` compares two.
proc chpl_mergeSort(ref A: [] ?t, order) {
  var front: [0..<A.size] t = A, back = front;
  var run = 1;
  while run < front.size {
    mergeRuns(front, back, run, order);
    front <=> back;
    run *= 2;
  }
  A = front;
}

// Merges each two neighbouring sorted runs of `run` elements. A thread makes a few of the results,
// after a binary search for how many of the earlier ones come from the left run.
private proc mergeRuns(const ref from: [], ref to: [], run: int, order) {
  const n = from.size, share = min(8, 2 * run);
  foreach start in 0..<n by share {
    const left = start - start % (2 * run), right = min(left + run, n), end = min(right + run, n);
    const earlier = start - left;
    var low = max(0, earlier - (end - right)), high = min(earlier, right - left);
    while low < high {
      const middle = (low + high) / 2;
      if order.precedes(from[right + earlier - middle - 1], from[left + middle]) then high = middle;
      else low = middle + 1;
    }
    var i = left + low, j = right + earlier - low;
    for k in start..<min(start + share, end) {
      const takesRight = i == right || j < end && order.precedes(from[j], from[i]);
      to[k] = from[if takesRight then j else i];
      if takesRight then j += 1; else i += 1;
    }
  }
}
