// RUN: belfry --fast --gpu-arch=sm_80 --emit=ptx %s | FileCheck %s
// RUN: belfry --fast --gpu-arch=sm_80 --emit=ptx --no-ieee-float %s | FileCheck %s --check-prefix=LOOSE

// The card's atomic sum of 32 bits loses subnormals, so a tiny term goes by an exchange.
on here.gpus[0] {
  var Sums: [1..100_000] atomic real(32), Terms: [1..100_000] real(32);
  forall i in Terms.domain with (ref Sums) do Sums[i / 2 + 1].add(Terms[i]);
}

// CHECK-DAG: atom{{.*}}.add.f32
// CHECK-DAG: atom{{.*}}.cas.b32
// LOOSE-NOT: .cas.
// LOOSE:     .add.f32
// LOOSE-NOT: .cas.
