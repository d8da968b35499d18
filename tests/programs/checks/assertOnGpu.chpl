// An eligible loop that runs on the host fails its assertion.
use GPU;
var A: [1..2] int;
foreach i in 1..2 {
  assertOnGpu();
  A[i] = i;
}
