// How much memory a locale has, and a trace of what arrays take.

private extern proc belfry_physical_memory(node: int): int;
private extern proc belfry_diagnostics_verbose_memory(enabled: int);

enum MemUnits { Bytes = 0, KB = 10, MB = 20, GB = 30 }

proc locale.physicalMemory(unit = MemUnits.Bytes, type retType = int) do
  return belfry_physical_memory(id): retType / (1 << unit: int): retType;

proc startVerboseMem() do belfry_diagnostics_verbose_memory(1);
proc stopVerboseMem() do belfry_diagnostics_verbose_memory(0);
proc startVerboseMemHere() do startVerboseMem();
proc stopVerboseMemHere() do stopVerboseMem();
