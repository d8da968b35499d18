// RUN: %outlined --separate-arrays --no-locations | FileCheck %s
// RUN: belfry --fast --emit=ptx %s | FileCheck %s --check-prefix=PTX
// RUN: belfry --fast --disable=separate-arrays --emit=ptx %s | FileCheck %s --check-prefix=OFF
// PTX: ld.global.nc
// OFF-NOT: ld.global.nc

config const n = 10;

// CHECK-LABEL: func.func private @{{.*}}_.body
// CHECK:         par.load {{.*}} {partition = 1
// CHECK:         par.load {{.*}} {partition = 0
// CHECK:         par.store {{.*}} {partition = 1
// CHECK:         par.store {{.*}} {partition = 2
// CHECK-LABEL: func.func private @{{.*}}aliased.body
// CHECK-NOT:     partition
// CHECK-LABEL: func.func private @tested_chpl
// CHECK:         par.storage
// CHECK:         scf.if
// CHECK:         par.launch @{{.*}}aliased
proc tested(ref A, ref B, C) {
  forall i in 1..n {
    A[i] += 1;
    B[i] = C[i];
  }
}

// CHECK-NOT: {{partition|aliased}}
proc declined(ref A, B) {
  forall i in 1..n do A[i] = B[i];
  ref Tail = A[2..n];
  forall i in 2..n {
    A[i] = 0;
    A[i] = Tail[i];
  }
}

var A, B, C: [1..n] int;
tested(A, B, C);
declined(A, B);
