// Arrays that iterations make, whose sizes are known only when the program runs. Each kernel is
// compared with a serial loop over the same procedure.
use Sort;
config const n = 3000, m = 37;

proc mixed(i: int, k: int) do return (i * 7919 + k * k * 31) % 101;

proc smoothed(const ref y: [?D] int) {
  if D.size < 3 then return y;
  var z: [D] int;
  for k in D do z[k] = y[k] + y[max(k - 1, D.low)];
  return z;
}

proc returned(i: int) {
  const y = [k in 1..m] mixed(i, k);
  return + reduce (smoothed(smoothed(y)) * y);
}

// It relies on its zeros, which an earlier iteration has overwritten.
proc counted(i: int) {
  var counts: [0..<m, 0..1] int;
  for k in 1..20 do counts[mixed(i, k) % m, k % 2] += k;
  return (max reduce counts[.., 0]) * 1000 + (max reduce counts[3.., 1]);
}

// A stable sort keeps equal keys in the order of their second components.
record byFirst { proc key(pair) do return pair(0); }
proc sortedHash(i: int, size: int) {
  var pairs = [k in 1..size] (mixed(i, k) % 13, k);
  sort(pairs, new byFirst());
  var hash = 0;
  for (key, k) in pairs do hash = (hash * 31 + key * 1000 + k) % 1000003;
  return hash;
}

proc triangular(i: int) {
  var total = 0;
  for size in 1..i % 9 {
    const sums = + scan [k in 1..size] mixed(i, k);
    total += sums[size] * sums.size;
  }
  return total;
}

record workspace {
  const size: int;
  var a, b: [1..size] int;
}

proc inRecord(i: int) {
  var work = new workspace(m);
  for k in 1..m do (work.a[k], work.b[m + 1 - k]) = (mixed(i, k), k);
  return + reduce (work.a * work.b);
}

proc report(Got: [] int, Wanted: [] int) do write(Got.equals(Wanted), " ");

var Wanted: [0..5] [1..n] int;
for i in 1..n do
  (Wanted[0][i], Wanted[1][i], Wanted[2][i], Wanted[3][i], Wanted[4][i], Wanted[5][i]) =
    (returned(i), counted(i), sortedHash(i, i % 150), triangular(i), inRecord(i), m * i);

for place in (here, here.gpus[0]) do on place {
  var Got: [1..n] int;
  const Size = [i in 1..n] i % 150;
  @gpu.assertEligible forall i in 1..n do Got[i] = returned(i);
  report(Got, Wanted[0]);
  @gpu.assertEligible @gpu.blockSize(96) forall i in 1..n do Got[i] = counted(i);
  report(Got, Wanted[1]);
  @gpu.assertEligible forall i in 1..n do Got[i] = sortedHash(i, Size[i]);
  report(Got, Wanted[2]);
  @gpu.assertEligible forall i in 1..n do Got[i] = triangular(i);
  report(Got, Wanted[3]);
  @gpu.assertEligible forall i in 1..n do Got[i] = inRecord(i);
  report(Got, Wanted[4]);
  @gpu.assertEligible forall i in 1..n with (var own: [1..m] int) {
    own = i;
    Got[i] = if own.locale == here then + reduce own else -1;
  }
  report(Got, Wanted[5]);
  var total = 0;
  @gpu.assertEligible forall (i, j) in {1..n, 1..2} with (+ reduce total) do total += counted(i);
  writeln(total == 2 * (+ reduce Wanted[1]));
}
