// RUN: belfry --fast --gpu-arch=sm_90 --emit=ptx %s | FileCheck %s
on here.gpus[0] {
  var A, B, C: [1..100] real, Z: [1..100] complex;
  // The first product is the one that is fused, whatever its sign: -3 is 0xC008...
  // CHECK: mul.rn.f64
  // CHECK: fma.rn.f64 {{.*}}0dC008000000000000
  forall i in 1..100 do C[i] = (-3.0) * A[i] + 5.0 * B[i];
  writeln(C[1]);
  // The doubled product of a square goes into the sum: 2 is 0x4000...
  // CHECK: fma.rn.f64 {{.*}}0d4000000000000000
  forall z in Z { const old = z; z = old * old + (1.5 + 2.5i); }
  writeln(Z[1]);
}
