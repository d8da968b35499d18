// What each task of a parallel loop has of its own.
// RUN: belfry --emit=typed --no-checks %s | FileCheck %s

// CHECK-LABEL: proc intents
// CHECK:         forall ({{.+}}) sharing (found) reducing total#2 from {{.+}} into total for each task {
// CHECK-NEXT:      var scratch: int(64) = 0
// CHECK-NEXT:      var start#2: int(64) = start
// CHECK-NEXT:    } {
proc intents(start: int, ref found: int, ref total: int) {
  forall i in 1..9 with (var scratch = 0, in start, ref found, + reduce total) do total += i;
}

// A share of an array is made and merged once for each task.
// CHECK-LABEL: proc shares
// CHECK:         for each task {
// CHECK-NEXT:      var Sums#2: {{.+}} = chpl_emptyShare(Sums)
// CHECK-NEXT:      defer {
// CHECK:             chpl_mergeShare(Sums, Sums#2)
proc shares(ref Sums: [] real) do forall i in 1..9 with (+ reduce Sums) do Sums[0] += i;

var found, total = 0, Sums = [0.0];
intents(1, found, total);
shares(Sums);
