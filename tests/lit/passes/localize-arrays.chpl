// RUN: %outlined --simplify-loops --localize-arrays --remarks | grep localize-arrays.chpl | sort -t: -k2n | FileCheck %s
// RUN: belfry --fast --emit=gpu %s | FileCheck %s --check-prefix=ON
// RUN: belfry --fast --disable=localize-arrays --emit=gpu %s | FileCheck %s --check-prefix=OFF
// ON: call @belfry_plan_new
// OFF-NOT: belfry_plan_new

use BlockDist;

config const n = 10;

const D = blockDist.createDomain(1..n);
var A, B: [D] real, Where: [D] int = 1;

// CHECK: it uses the parts of its arrays that each locale has
forall i in D.expand(-1) do A[i] = B[i - 1] + B[i + 1];

// CHECK: it uses all of 'B', whose indices do not follow from the loop's
forall i in D do A[i] = B[Where[i]];
