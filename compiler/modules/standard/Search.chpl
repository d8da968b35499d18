// Finding a value in an array of one dimension. Each gives whether it is there, and its index or
// else where it would go.

public use Sort only defaultComparator, reverseComparator;
private use Sort only chpl_compare;

private proc strideOf(Data: []) {
  if Data.rank != 1 then compilerError("a search requires a 1-D array");
  return abs(Data.domain.stride): Data.idxType;
}

proc search(Data: [], val, comparator: ?t = new defaultComparator(),
            lo = Data.domain.low, hi = Data.domain.high, sorted = false) do
  return if sorted then binarySearch(Data, val, comparator, lo, hi)
         else linearSearch(Data, val, comparator, lo, hi);

proc linearSearch(Data: [], val, comparator: ?t = new defaultComparator(),
                  lo = Data.domain.low, hi = Data.domain.high) {
  const stride = strideOf(Data);
  for i in lo..hi by stride do
    if chpl_compare(Data[i], val, comparator) == 0 then return (true, i);
  return (false, hi + stride);
}

proc binarySearch(Data: [], val, comparator: ?t = new defaultComparator(),
                  in lo = Data.domain.low, in hi = Data.domain.high) {
  const stride = strideOf(Data);
  while lo <= hi {
    const middle = lo + (hi - lo) / stride / 2 * stride;
    const order = chpl_compare(val, Data[middle], comparator);
    if order == 0 then return (true, middle);
    if order > 0 then lo = middle + stride;
    else if middle == lo then break;
    else hi = middle - stride;
  }
  return (false, lo);
}
