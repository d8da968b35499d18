// RUN: belfry --fast --emit=par %s | belfry-opt --through=par --no-locations | FileCheck %s
// RUN: belfry --fast --emit=gpu %s | FileCheck %s --check-prefix=KERNEL

// The host works out a size that all iterations share.
// CHECK-LABEL: func.func private @uniform_chpl
// CHECK-NOT: initializer
// CHECK: par.forall {{.*}}eligible
// CHECK: par.scratch "{{.*}}" %{{.*}}
proc uniform(ref A: [] real) {
  forall i in A.dim(0) {
    const row = A[i, ..];
    A[i, 1] = row[2];
  }
}

// Another loop finds the largest of sizes that differ, and stores nothing.
// CHECK-LABEL: func.func private @ragged_chpl
// CHECK: %[[MOST:.*]] = par.forall {{.*}}kind = "initializer"
// CHECK-NOT: par.element write
// CHECK: par.count_launch
// CHECK: par.scratch "some" zeroed %[[MOST]]
proc ragged(ref A: [] real, Count: [] int) {
  forall i in A.dim(0) {
    var some: [1..Count[i]] real;
    A[i, 1] = + reduce some;
  }
}

// KERNEL: grid = {has_few_blocks{{.*}}scratch
// KERNEL: par.array_over %{{.*}} by 32
var A: [1..3, 1..3] real, Count = [1, 2, 3];
uniform(A);
ragged(A, Count);
