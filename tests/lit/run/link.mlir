// RUN: rm -rf %t && mkdir %t
// A failed link leaves nothing behind.
// RUN: not belfry-opt %s --through=llvm --emit=executable -o %t/program 2>&1 | FileCheck %s
// RUN: ls -A %t | count 0
// CHECK: error: linking failed:
// CHECK: no_such_function

// RUN: sed 's/"native"/"z80"/' %s | not belfry-opt --through=llvm --emit=llvm 2>&1 | FileCheck %s --check-prefix=CPU
// CPU: error: unknown target CPU 'z80'; the known ones are native,

// Only a program for more than the oldest CPU checks its CPU at start-up.
// RUN: sed 's/"native"/"x86-64-v3"/' %s | belfry-opt --through=llvm --emit=llvm | FileCheck %s --check-prefix=NEW
// RUN: sed 's/"native"/"x86-64"/' %s | belfry-opt --through=llvm --emit=llvm | not grep cpuid
// NEW: @llvm.global_ctors
// NEW: built for a newer processor (x86-64-v3)
// NEW: cpuid

module attributes {par.cpu = "native"} {
  func.func private @no_such_function()
  func.func @chpl_program() {
    func.call @no_such_function() : () -> ()
    return
  }
}
