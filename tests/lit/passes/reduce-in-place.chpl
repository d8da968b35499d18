// RUN: belfry --fast --emit=par %s | belfry-opt --inline --inline-elementals --reduce-in-place \
// RUN:   --no-locations | FileCheck %s
proc main() {
  var Sums: [0..<8] real, Peaks: [0..<8] int;
  // CHECK: par.atomic "add"
  forall i in 1..100 with (+ reduce Sums) do Sums[i % 8] += i;
  // CHECK: par.atomic "max"
  forall i in 1..100 with (max reduce Peaks) do Peaks[i % 8] = max(Peaks[i % 8], i);
  // A task may look at its own share, so this one keeps it.
  // CHECK-NOT: par.atomic
  forall i in 1..100 with (+ reduce Sums) do if Sums[0] < 10 then Sums[i % 8] += 1;
  writeln(Sums, Peaks);
}
