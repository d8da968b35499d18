// RUN: belfry --fast --emit=ptx %s | FileCheck %s
// RUN: belfry --fast --disable=pool-constants --emit=ptx %s | FileCheck %s --check-prefix=OFF
// OFF-NOT: ld.const

// 0.1 needs all 64 bits. 0.5 fits in the instruction.
// CHECK: .const {{.*}} belfry_real_0 = 0d3FB999999999999A
// CHECK-NOT: belfry_real_1
// CHECK: ld.const
// CHECK: fma.rn.f64 {{.*}}0d3FE0000000000000
var A: [1..10] real;
A = A * 0.1 + 0.5;
