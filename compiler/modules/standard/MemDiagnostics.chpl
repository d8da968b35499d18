// How much memory a locale has.

private extern proc belfry_physical_memory(): int;

enum MemUnits { Bytes = 0, KB = 10, MB = 20, GB = 30 }

proc locale.physicalMemory(unit = MemUnits.Bytes, type retType = int) do
  return belfry_physical_memory(): retType / (1 << unit: int): retType;
