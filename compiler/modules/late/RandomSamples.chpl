// Filling `orders` with positions below `size`, drawn from a random stream.

private use Set;

proc drawEvenly(ref stream, ref orders: [] int, size: int, withReplacement: bool) {
  // A sample of most of them takes many draws for each, and a flag is quicker to look up.
  const isDense = !withReplacement && orders.size > size / 8;
  var taken: set(int), flags: [0..<(if isDense then size else 0)] bool;
  for order in orders {
    do order = stream.chpl_upTo((size - 1): uint): int;
    while if isDense then flags[order] else taken.contains(order);
    if isDense then flags[order] = true;
    else if !withReplacement then taken.add(order);
  }
}

proc drawByWeight(ref stream, ref orders: [] int, size: int, weights: [],
                  withReplacement: bool) throws {
  if weights.size != size then
    throw new IllegalArgumentError("weights", "there must be one for each element");
  // The weights lie from `size` on. Each earlier place i holds the sum of places 2i and 2i + 1.
  var sums: [1..<2 * size] real, possible = 0;
  for (weight, place) in zip(weights, size..) {
    if !(weight >= 0) then throw new IllegalArgumentError("weights", "none may be negative or nan");
    sums[place] = weight: real;
    possible += weight > 0;
  }
  for place in 1..<size by -1 do sums[place] = sums[2 * place] + sums[2 * place + 1];
  if sums[1] == inf then throw new IllegalArgumentError("weights", "their sum must be finite");
  if possible < (if withReplacement then 1 else orders.size) then
    throw new IllegalArgumentError("weights", "too few of them are positive");

  for order in orders {
    var left = fraction(stream) * sums[1], place = 1;
    while place < size {
      place *= 2;
      // Rounding must not lead to a part that has no weight.
      if left >= sums[place] && sums[place + 1] > 0 then
        (left, place) = (left - sums[place], place + 1);
    }
    order = place - size;
    if withReplacement then continue;
    sums[place] = 0;
    while place > 1 {
      place /= 2;
      sums[place] = sums[2 * place] + sums[2 * place + 1];
    }
  }
}

// At least 0 and below 1, whatever the stream's type.
private proc fraction(ref stream) {
  const high = stream.chpl_upTo(max(uint(32))), low = stream.chpl_upTo(max(uint(32)));
  return (high << 21 | low >> 11): real * 0.5 ** 53;
}
