// The settings that `chpl` would have been built with, to behave as Belfry does.

param CHPL_GPU = if __primitive("emulated only") then "cpu" else "nvidia";
param CHPL_GPU_MEM_STRATEGY = "array_on_device";
param CHPL_LOCALE_MODEL = "gpu";
param CHPL_COMM = "none", CHPL_COMM_SUBSTRATE = "none", CHPL_LAUNCHER = "none";
param CHPL_TASKS = "fifo", CHPL_MEM = "cstdlib", CHPL_ATOMICS = "cstdlib",
      CHPL_NETWORK_ATOMICS = "none";
param CHPL_HOST_PLATFORM = "linux64", CHPL_TARGET_PLATFORM = "linux64";
param CHPL_TARGET_COMPILER = "llvm", CHPL_LLVM = "bundled";
param CHPL_HOST_COMPILER = "llvm", CHPL_TARGET_CPU = "unknown", CHPL_MAKE = "make";
param CHPL_HOST_MEM = CHPL_MEM, CHPL_TARGET_MEM = CHPL_MEM, CHPL_JEMALLOC = "none";
param CHPL_GASNET_SEGMENT = "none", CHPL_TIMERS = "generic", CHPL_UNWIND = "none";
param CHPL_GMP = "none", CHPL_RE2 = "bundled", CHPL_HWLOC = "none", CHPL_HWLOC_PCI = "disable";
// There is no such folder, since the modules are built into the compiler.
param CHPL_HOME = "";

proc CHPL_HOST_ARCH param { chpl_unsupported("CHPL_HOST_ARCH"); return ""; }
proc CHPL_TARGET_ARCH param { chpl_unsupported("CHPL_TARGET_ARCH"); return ""; }

// Every program can run on several.
proc compiledForSingleLocale() param do return false;
