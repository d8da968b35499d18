// A stable sort that needs no memory and no recursion, for one iteration of a parallel loop.
// It sorts short runs by insertion, and merges them by rotations, as Kim and Kutzner describe.

private param shortRun = 16;
// Each merge that waits is at most half as long as the one before.
private param mostWaiting = 40;

proc chpl_sortInPlace(ref x: [], order) {
  const size = x.size;
  for next in 1..<size {
    const element = at(x, next);
    var slot = next;
    while slot % shortRun > 0 && order.precedes(element, at(x, slot - 1)) {
      at(x, slot) = at(x, slot - 1);
      slot -= 1;
    }
    at(x, slot) = element;
  }
  var width = shortRun;
  while width < size {
    for start in 0..<size - width by 2 * width do
      merge(x, start, start + width, min(start + 2 * width, size), order);
    width *= 2;
  }
}

private inline proc at(ref x: [], position: int) ref do
  return x[x.dim(0).orderToIndex(position)];

// Merges the sorted runs `start..<middle` and `middle..<end`.
private proc merge(ref x: [], in start: int, in middle: int, in end: int, order) {
  var waiting: mostWaiting * (2 * int), count = 0;
  while true {
    if start < middle && middle < end && order.precedes(at(x, middle), at(x, middle - 1)) {
      // What belongs in the other half lies on both sides of the middle.
      const half = (start + end) / 2, mirror = half + middle - 1;
      var low = max(start, half + middle - end), high = min(middle, half);
      while low < high {
        const probe = (low + high) / 2;
        if order.precedes(at(x, mirror - probe), at(x, probe)) then high = probe; else low = probe + 1;
      }
      const past = mirror + 1 - low;
      for (first, last) in ((low, middle), (middle, past), (low, past)) do
        for k in 0..<(last - first) / 2 do at(x, first + k) <=> at(x, last - 1 - k);
      waiting[count] = (past, end);
      count += 1;
      (middle, end) = (low, half);
    } else if count > 0 {
      count -= 1;
      start = end;
      (middle, end) = waiting[count];
    } else {
      return;
    }
  }
}
