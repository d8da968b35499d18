// GpuDiagnostics as Chapel 1.28 had it: one counter, and a trace, which both leave out the
// initialisation of arrays.

import GpuDiagnostics as current;

private extern proc belfry_diagnostics_verbose(enabled: int);

record gpuDiagnostics {
  var kernel_launch: uint(64);
}

proc startGPUDiagnostics() do current.startGpuDiagnostics();
proc stopGPUDiagnostics() do current.stopGpuDiagnostics();
proc resetGPUDiagnostics() do current.resetGpuDiagnostics();
proc startVerboseGPU() do belfry_diagnostics_verbose(2);
proc stopVerboseGPU() do current.stopVerboseGpu();

proc getGPUDiagnosticsHere() do
  return new gpuDiagnostics(current.chpl_count(current.chpl_counter.loops));

proc getGPUDiagnostics() do return [getGPUDiagnosticsHere()];
