// The IR is all that passes between passes: printing it after each one changes nothing.
// RUN: belfry-opt %S/loops.mlir --inline | belfry-opt --inline-elementals \
// RUN:   | belfry-opt --mark-gpu-eligibility | belfry-opt --simplify-par | belfry-opt --canonicalize \
// RUN:   | belfry-opt --cse | belfry-opt --gpu-outline | belfry-opt --symbol-dce \
// RUN:   | belfry-opt --check-gpu-assertions | belfry-opt --convert-par-to-gpu \
// RUN:   | belfry-opt --clone-for-emulation | belfry-opt --convert-gpu-to-nvvm \
// RUN:   | belfry-opt --limit-registers | belfry-opt --add-debug-info \
// RUN:   | belfry-opt --build-fatbin | belfry-opt --embed-fatbin | belfry-opt --outline-host-loops \
// RUN:   | belfry-opt --generate-host-loops | belfry-opt --convert-par-to-llvm \
// RUN:   | belfry-opt --convert-scf-to-cf | belfry-opt --convert-to-llvm \
// RUN:   | belfry-opt --reconcile-unrealized-casts --emit=executable -o %t
// RUN: env CHPL_GPU=cpu %t | FileCheck %S/loops.mlir
