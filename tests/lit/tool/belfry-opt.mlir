// RUN: split-file %s %t

// RUN: belfry-opt --list-passes | FileCheck %s --check-prefix=LIST
// LIST: {{^}}gpu-outline {{.*}} launch

// The file's passes run first, then the flags', in their order and as often as they are given.
// RUN: belfry-opt - --cse --inline --pipeline %t/good.ron --cse --time-passes < %t/empty.mlir 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ORDER
// ORDER: ms  canonicalize
// ORDER-NEXT: ms  cse
// ORDER-NEXT: ms  inline
// ORDER-NEXT: ms  cse
// ORDER-NEXT: ms  total

// RUN: belfry-opt %t/empty.mlir --inline --print-ir-after-all -o %t/out 2>&1 | FileCheck %s --check-prefix=AFTER
// AFTER: after inline
// AFTER-NEXT: module

// RUN: not belfry-opt %t/empty.mlir --pipeline %t/future.ron 2>&1 | FileCheck %s --check-prefix=VERSION
// VERSION: future.ron: the version is 2, not 1
// RUN: not belfry-opt %t/empty.mlir --pipeline %t/misspelt.ron 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: there is no pass named 'inlin'
// RUN: not belfry-opt %t/absent.mlir 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: error: cannot read {{.*}}absent.mlir

// RUN: not belfry-opt %t/wrong.mlir --verify-diagnostics 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: wrong.mlir:2: unexpected error: custom op 'par.nothing' is unknown
// WRONG: wrong.mlir:1: missing error: something else

//--- empty.mlir
//--- good.ron
Pipeline(version: 1, stages: [(stage: Par, passes: ["canonicalize"])])
//--- future.ron
Pipeline(version: 2, stages: [])
//--- misspelt.ron
Pipeline(version: 1, stages: [(stage: Par, passes: ["inlin"])])
//--- wrong.mlir
// expected-error {{something else}}
par.nothing
