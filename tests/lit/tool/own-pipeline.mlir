// A pipeline need not keep the stages' promises, nor have the passes that it can do without.
// RUN: split-file %s %t
// RUN: sed 's/sublocale = arith.constant 0/sublocale = arith.constant -1/' %S/../run/tasks.mlir \
// RUN:   | belfry-opt --pipeline %t/host-only.ron --emit=executable -o %t/program
// RUN: env CHPL_RT_NUM_THREADS_PER_LOCALE=3 %t/program \
// RUN:   | FileCheck %S/../run/tasks.mlir --match-full-lines --check-prefixes=CHECK,HOST

// The compiler's own does check them.
// RUN: belfry-opt %S/../run/tasks.mlir --through=llvm --time-passes -o %t/out 2>&1 | FileCheck %s
// CHECK: verify-par
// CHECK: verify-outline
// CHECK: verify-gpu
// CHECK: verify-nvvm
// CHECK: verify-llvm
// CHECK-NEXT: total

//--- host-only.ron
Pipeline(version: 1, stages: [
    (stage: Par, passes: ["canonicalize"]),
    (stage: Gpu, passes: ["inline-elementals", "inline", "outline-host-loops"]),
    (stage: Llvm, passes: [
        "generate-host-loops", "convert-par-to-llvm", "convert-scf-to-cf", "convert-to-llvm",
        "reconcile-unrealized-casts",
    ]),
])
