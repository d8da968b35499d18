// Stopping in a debugger from the source.

use IO;

config param disableDebugTraps = false;

private extern proc raise(signal: int(32)): int(32);
private param trap: int(32) = 5;

// A trap would end a program that no debugger is watching.
private proc isTraced() {
  try {
    for line in openReader("/proc/self/status").lines(stripNewline = true) do
      if line.startsWith("TracerPid:") then return !line.endsWith("\t0");
  } catch { }
  return false;
}

inline proc breakpoint do if !disableDebugTraps && isTraced() then raise(trap);
