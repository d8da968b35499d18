// Sorting. It is always stable, and moves elements without copying them.

public use ChapelInterfaces only keyComparator, keyPartComparator, relativeComparator;
use ChapelBuffer;

enum keyPartStatus { pre = -1, returned = 0, post = 1 }

private proc statusOf(hasPart: bool) do
  return if hasPart then keyPartStatus.returned else keyPartStatus.pre;

record defaultComparator {
  inline proc compare(const x, const y) do return if x < y then -1 else if y < x then 1 else 0;

  // The parts are integers that have the order of the whole.

  proc keyPart(elt: integral, i: int) do return (statusOf(i < 1), elt);
  proc keyPart(elt: imag(?w), i: int) do return keyPart(elt: real(w), i);

  proc keyPart(elt: real(?w), i: int) {
    const bits = __primitive("reinterpret", elt, uint(w)), sign = 1: uint(w) << (w - 1);
    return (statusOf(i < 1), if bits & sign != 0 then ~bits else bits | sign);
  }

  proc keyPart(elt, i: int) where isString(elt) || isBytes(elt) do
    return (statusOf(i < elt.numBytes), if i < elt.numBytes then elt.byte(i) else 0: uint(8));

  proc keyPart(elt, i: int) where isHomogeneousTuple(elt) && isNumeric(elt(0)) {
    const part = keyPart(elt(min(i, elt.size - 1)), 0)(1);
    return (statusOf(i < elt.size), if i < elt.size then part else 0: part.type);
  }
}

record reverseComparator {
  var comparator;

  proc init() do comparator = new defaultComparator();
  proc init(comparator) do this.comparator = comparator;

  inline proc compare(const x, const y) do return chpl_compare(y, x, comparator);

  proc keyPart(elt, i: int) {
    const (status, part) = if __primitive("method resolves", comparator, "key", elt)
                           then new defaultComparator().keyPart(comparator.key(elt), i)
                           else comparator.keyPart(elt, i);
    return (try! (-(status: int)): keyPartStatus, ~part);
  }
}

// Negative, zero or positive, as `a` comes before, with or after `b`. A comparator has one of the
// methods `key`, `compare` and `keyPart`.
inline proc chpl_compare(const a, const b, comparator) {
  if __primitive("method resolves", comparator, "key", a) then
    return new defaultComparator().compare(comparator.key(a), comparator.key(b));
  else if __primitive("method resolves", comparator, "compare", a, b) then
    return comparator.compare(a, b);
  else if __primitive("method resolves", comparator, "keyPart", a, 0) then
    return compareByParts(a, b, comparator);
  else
    compilerError("the comparator ", comparator.type: string, " needs a 'key', 'compare' or ",
                  "'keyPart' method for ", a.type: string);
}

private proc compareByParts(const a, const b, comparator): int {
  for i in 0.. {
    const (aStatus, aPart) = comparator.keyPart(a, i), (bStatus, bPart) = comparator.keyPart(b, i);
    if aStatus: int != 0 || bStatus: int != 0 then return aStatus: int - bStatus: int;
    if aPart != bPart then return if aPart < bPart then -1 else 1;
  }
  return 0;
}

private param shortRun = 8, leastInParallel = 1 << 14, leastOnGpu = 1 << 10;

// `x` is an array of one dimension, or a list.
proc sort(ref x, comparator: ?t = new defaultComparator(), param stable = false) {
  if isArray(x) && x.rank != 1 then compilerError("sort() requires a 1-D array");
  if isDomain(x) then compilerError("sort() is not supported on domains");
  if isArray(x) && !x.isRectangular() then
    compilerError("an associative or sparse array has no order to sort");
  if isArray(x) && isPODType(x.eltType) {
    use SortInPlace;
    if chpl_inEligibleLoop() != 0 then chpl_sortInPlace(x, new chpl_byComparator(comparator));
    else sortWithRoom(x, comparator);
  } else {
    sortWithRoom(x, comparator);
  }
}

private proc sortWithRoom(ref x, comparator: ?t) {
  const size = x.size;
  if isArray(x) && isPODType(x.eltType) && isPODType(t) && __primitive("is plain", x.eltType) then
    if here.isGpu() && x.locale == here && size >= leastOnGpu {
      sortOnGpu(x, comparator);
      return;
    }
  var from = new chpl_buffer(x.eltType, size), to = new chpl_buffer(x.eltType, size);
  var count = 0, width = shortRun;
  for element in x {
    var slot = count;
    while slot % shortRun > 0 && chpl_compare(element, from[slot - 1], comparator) < 0 {
      chpl_relocate(from[slot], from[slot - 1]);
      slot -= 1;
    }
    chpl_relocate(from[slot], element);
    count += 1;
  }
  while width < size {
    mergeRuns(from, to, width, comparator);
    from.data <=> to.data;
    width *= 2;
  }
  for (element, slot) in zip(x, 0..) do chpl_relocate(element, from[slot]);
}

private proc sortOnGpu(ref x: [] ?t, comparator) {
  use GpuSorting;
  param descends = isSubtype(comparator.type, reverseComparator(?));
  const forwards = if descends then comparator.comparator else comparator;
  if forwards.type == defaultComparator && isKeyType(t) then
    chpl_radixSort(x, new chpl_byValue(descends));
  else if hasNumberAsKey(x, forwards) then chpl_sortByKey(x, forwards, descends);
  else chpl_mergeSort(x, new chpl_byComparator(comparator));
}

private proc isKeyType(type t) param do return isIntegralType(t) || isRealType(t);

private proc hasNumberAsKey(x: [], comparator) param {
  if __primitive("method resolves", comparator, "key", x.first) then
    return isKeyType(comparator.key(x.first).type);
  else return false;
}

record chpl_byComparator {
  const comparator;
  inline proc precedes(a, b) do return chpl_compare(a, b, comparator) < 0;
}

pragma "no gpu codegen"
private proc mergeRuns(const ref from, const ref to, width: int, comparator) {
  const starts = 0..<from.capacity by 2 * width;
  if from.capacity < leastInParallel then
    for start in starts do merge(from, to, start, width, comparator);
  else forall start in starts do merge(from, to, start, width, comparator);
}

private proc merge(const ref from, const ref to, start: int, width: int, comparator) {
  const middle = min(start + width, from.capacity), end = min(middle + width, from.capacity);
  var left = start, right = middle;
  for slot in start..<end {
    const takesRight = left == middle ||
                       right < end && chpl_compare(from[right], from[left], comparator) < 0;
    chpl_relocate(to[slot], from[if takesRight then right else left]);
    (left, right) = (left + !takesRight, right + takesRight);
  }
}

proc sort(ref x: [], comparator, region: range(?), param stable = false) do
  sort(x[region], comparator);

proc isSorted(const x, comparator: ?t = new defaultComparator()) {
  const indices = if isArray(x) then x.dim(0) else x.indices;
  for order in 1..<x.size {
    const i = indices.orderToIndex(order);
    if chpl_compare(x[i], x[i - indices.stride], comparator) < 0 then return false;
  }
  return true;
}

iter sorted(x, comparator: ?t = new defaultComparator()) {
  var copy = for element in x do element;
  sort(copy, comparator);
  for element in copy do yield element;
}

// The names of Chapel 1.28, where the two comparators in lower case were values.

type DefaultComparator = defaultComparator, ReverseComparator = reverseComparator;
proc sort(ref x, type comparator) do sort(x, new comparator());
