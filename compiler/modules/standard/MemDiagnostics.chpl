// How much memory a locale has, how much of it the program uses, and a trace of what arrays take.

private extern proc belfry_physical_memory(node: int): int;
private extern proc belfry_diagnostics_verbose_memory(enabled: int);
private extern proc belfry_memory_used(): int;
private extern proc belfry_print_memory_totals();
private extern proc belfry_print_allocations(smallest: int);

enum MemUnits { Bytes = 0, KB = 10, MB = 20, GB = 30 }

proc locale.physicalMemory(unit = MemUnits.Bytes, type retType = int) do
  return belfry_physical_memory(id): retType / (1 << unit: int): retType;

// Of this locale's arrays, objects, strings and containers.
inline proc memoryUsed(): uint(64) {
  const used = belfry_memory_used();
  if used < 0 then halt("memory is not being tracked; rerun with --memTrack");
  return used: uint;
}

inline proc printMemAllocs(thresh = 0) {
  memoryUsed();
  belfry_print_allocations(thresh);
}

inline proc printMemAllocsByType() do printMemAllocs();

inline proc printMemAllocStats() {
  memoryUsed();
  belfry_print_memory_totals();
}

proc startVerboseMem() do belfry_diagnostics_verbose_memory(1);
proc stopVerboseMem() do belfry_diagnostics_verbose_memory(0);
proc startVerboseMemHere() do startVerboseMem();
proc stopVerboseMemHere() do stopVerboseMem();
