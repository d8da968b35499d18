// GpuDiagnostics as Chapel 1.28 had it: one counter, which leaves out the initialisation of arrays.

import GpuDiagnostics as current;

record gpuDiagnostics {
  var kernel_launch: uint(64);
}

proc startGPUDiagnostics() do current.startGpuDiagnostics();
proc stopGPUDiagnostics() do current.stopGpuDiagnostics();
proc resetGPUDiagnostics() do current.resetGpuDiagnostics();
proc startVerboseGPU() do current.startVerboseGpu();
proc stopVerboseGPU() do current.stopVerboseGpu();

proc getGPUDiagnosticsHere() do
  return new gpuDiagnostics(current.chpl_count(current.chpl_counter.loops));

proc getGPUDiagnostics() do return [getGPUDiagnosticsHere()];
