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

// Sorts in ascending order, with any NaN last.
inline proc gpuSort(ref gpuInputArr: [] ?t) {
  use GpuSorting;
  requireList("gpuSort", gpuInputArr);
  if gpuInputArr.locale == here then chpl_radixSort(gpuInputArr, new chpl_byValue(descends=false));
  else {
    var copy: [0..<gpuInputArr.size] t = gpuInputArr;
    chpl_radixSort(copy, new chpl_byValue(descends=false));
    gpuInputArr = copy;
  }
}

private inline proc requireList(param name: string, A: []) {
  if A.rank != 1 then compilerError(name, " needs a one-dimensional array");
  if !isIntegralType(A.eltType) && !isRealType(A.eltType) then
    compilerError(name, " needs an array of integers or reals");
  __primitive("check", "halt reached - " + name + " must be run on a gpu locale", here.isGpu());
}
