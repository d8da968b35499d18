// RUN: belfry --fast --emit=par %s | FileCheck %s

iter evens(n) do foreach i in 0..<n do yield 2 * i;

// The iterator's loop takes on the reduction.
// CHECK-LABEL: func.func private @parallel_chpl
// CHECK: = par.forall
proc parallel() {
  var sum = 0;
  forall i in evens(4) with (+ reduce sum) do sum += i;
}

// CHECK-LABEL: func.func private @inOrder_chpl
// CHECK-NOT: {{par.forall|belfry_iterator}}
// CHECK: scf.for
// CHECK-NOT: {{par.forall|belfry_iterator}}
proc inOrder() do for i in evens(4) do writeln(i);

// Only the second needs a fiber.
// CHECK-LABEL: func.func private @zipped_chpl
// CHECK: call @belfry_iterator_new
// CHECK-NOT: call @belfry_iterator_new
// CHECK: call @belfry_iterator_end
proc zipped() do for (i, j) in zip(evens(4), evens(4)) do writeln(i + j);

parallel();
inOrder();
zipped();
