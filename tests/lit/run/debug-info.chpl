// What -g adds survives printing, and does not change the code that --fast makes.
// RUN: belfry -g --emit=par %s | belfry-opt --through=gpu | belfry-opt --convert-gpu-to-nvvm \
// RUN:   | belfry-opt --add-debug-info | belfry-opt --emit=ptx \
// RUN:   | FileCheck %s --check-prefixes=CHECK,FULL --implicit-check-not=BELFRY
// RUN: belfry -g --fast --emit=ptx %s > %t.lines
// RUN: FileCheck %s --check-prefixes=CHECK,FAST --implicit-check-not=DW_TAG < %t.lines
// RUN: belfry --fast --emit=ptx %s | grep -E '^\s+[a-z@]' > %t.plain
// RUN: grep -E '^\s+[a-z@]' %t.lines | diff %t.plain -

// FULL:      .version 7.5
// FULL-NEXT: .target sm_70, debug
// FAST:      .version 6.2
// FAST-NEXT: .target sm_70{{$}}
proc triple(ref A: [] int) {
  forall i in A.domain {
    // FULL:  .loc 1 [[#@LINE+1]] {{[0-9]+}}
    const thrice = 3 * i;
    // CHECK: .loc 1 [[#@LINE+1]] {{[0-9]+}}
    A[i] = thrice;
  }
}

var A: [1..1000] int;
triple(A);
// CHECK: .file 1 "{{.*}}debug-info.chpl"
// FULL:  .section .debug_info
