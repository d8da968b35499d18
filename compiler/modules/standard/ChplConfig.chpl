// The settings that `chpl` would have been built with, to behave as Belfry does.

param CHPL_GPU = if __primitive("emulated only") then "cpu" else "nvidia";
param CHPL_GPU_MEM_STRATEGY = "array_on_device";
param CHPL_LOCALE_MODEL = "gpu";
param CHPL_COMM = "none", CHPL_COMM_SUBSTRATE = "none", CHPL_LAUNCHER = "none";
param CHPL_TASKS = "fifo", CHPL_MEM = "cstdlib", CHPL_ATOMICS = "cstdlib",
      CHPL_NETWORK_ATOMICS = "none";
param CHPL_HOST_PLATFORM = "linux64", CHPL_TARGET_PLATFORM = "linux64";
param CHPL_TARGET_COMPILER = "llvm", CHPL_LLVM = "bundled";
param CHPL_GMP = "none", CHPL_RE2 = "none", CHPL_HWLOC = "none";
