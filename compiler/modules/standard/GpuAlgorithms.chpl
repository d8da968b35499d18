// Whole-array reductions, scans and sorts. Module GPU exports these.

inline proc gpuSumReduce(const ref A: []) do return + reduce A;
inline proc gpuMinReduce(const ref A: []) do return min reduce A;
inline proc gpuMaxReduce(const ref A: []) do return max reduce A;

// The value, and the first index that has it.
inline proc gpuMinLocReduce(const ref A: []) do return minloc reduce zip(A, A.domain);
inline proc gpuMaxLocReduce(const ref A: []) do return maxloc reduce zip(A, A.domain);

// Replaces each element by the sum of those before it.
inline proc gpuScan(ref gpuArr: [] ?t) {
  requireList("gpuScan", gpuArr);
  const step = gpuArr.dim(0).chpl_step, sums = + scan gpuArr;
  forall (element, i, order) in zip(gpuArr, gpuArr.domain, 0..) do
    element = if order == 0 then 0 else sums[(i - step): i.type];
}

// Sorts in ascending order, with any NaN last, by merging ever longer runs.
inline proc gpuSort(ref gpuInputArr: [] ?t) {
  requireList("gpuSort", gpuInputArr);
  var front: [0..<gpuInputArr.size] t = gpuInputArr, back: [front.domain] t;
  var run = 1;
  while run < front.size {
    mergeRuns(front, back, run);
    mergeRuns(back, front, 2 * run);
    run *= 4;
  }
  gpuInputArr = front;
}

private inline proc requireList(param name: string, A: []) {
  if A.rank != 1 then compilerError(name, " needs a one-dimensional array");
  if !isIntegralType(A.eltType) && !isRealType(A.eltType) then
    compilerError(name, " needs an array of integers or reals");
  __primitive("check", "halt reached - " + name + " must be run on a gpu locale", here.isGpu());
}

// Merges each two neighbouring sorted runs of `run` elements. A thread makes a few of the results,
// after a binary search for how many of the earlier ones come from the left run.
private proc mergeRuns(const ref from: [], ref to: [], run: int) {
  const n = from.size, share = min(8, 2 * run);
  foreach start in 0..<n by share {
    const left = start - start % (2 * run), right = min(left + run, n), end = min(right + run, n);
    const earlier = start - left;
    var low = max(0, earlier - (end - right)), high = min(earlier, right - left);
    while low < high {
      const middle = (low + high) / 2;
      if precedes(from[right + earlier - middle - 1], from[left + middle]) then high = middle;
      else low = middle + 1;
    }
    var i = left + low, j = right + earlier - low;
    for k in start..<min(start + share, end) {
      const takesRight = i == right || j < end && precedes(from[j], from[i]);
      to[k] = from[if takesRight then j else i];
      if takesRight then j += 1; else i += 1;
    }
  }
}

private inline proc precedes(a, b) do return a < b || b != b && a == a;
