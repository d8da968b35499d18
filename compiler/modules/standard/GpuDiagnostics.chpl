// Counting and tracing kernel launches and transfers, as the source states them.

private extern proc belfry_diagnostics_count(enabled: int);
private extern proc belfry_diagnostics_verbose(enabled: int);
private extern proc belfry_diagnostics_reset();
private extern proc belfry_diagnostics_get(counter: int): int;

// In the runtime's order.
enum chpl_counter { loops = 0, initializers, hostToDevice, deviceToHost, deviceToDevice }

proc chpl_count(counter: chpl_counter) do return belfry_diagnostics_get(counter: int): uint;

record gpuDiagnostics {
  var kernel_launch, host_to_device, device_to_host, device_to_device: uint(64);
}

proc startGpuDiagnostics() do belfry_diagnostics_count(1);
proc stopGpuDiagnostics() do belfry_diagnostics_count(0);
proc resetGpuDiagnostics() do belfry_diagnostics_reset();
proc startVerboseGpu() do belfry_diagnostics_verbose(1);
proc stopVerboseGpu() do belfry_diagnostics_verbose(0);

proc getGpuDiagnosticsHere() {
  use chpl_counter;
  return new gpuDiagnostics(chpl_count(loops) + chpl_count(initializers), chpl_count(hostToDevice),
                            chpl_count(deviceToHost), chpl_count(deviceToDevice));
}

// One record for each node.
proc getGpuDiagnostics() do return [getGpuDiagnosticsHere()];

// A negative count is not checked. Arrays live on the device, so `kernel_launch_um` never is.
proc assertGpuDiags(kernel_launch = -1, host_to_device = -1, device_to_host = -1,
                    device_to_device = -1, kernel_launch_um = -1, kernel_launch_aod = -1) {
  const seen = getGpuDiagnosticsHere();
  const launches = if kernel_launch_aod >= 0 then kernel_launch_aod else kernel_launch;
  const agrees = expect(seen.kernel_launch, launches, "launches") &
                 expect(seen.host_to_device, host_to_device, "host to device communication calls") &
                 expect(seen.device_to_host, device_to_host, "device to host communication calls") &
                 expect(seen.device_to_device, device_to_device,
                   "device to device communication calls");
  assert(agrees, "GPU Diagnostics assertion failed");
}

private proc expect(seen: uint, expected: int, what: string) {
  if expected < 0 || seen == expected then return true;
  writeln("Unexpected GPU Diagnostic: observed ", seen, " ", what, " instead of ", expected);
  return false;
}
