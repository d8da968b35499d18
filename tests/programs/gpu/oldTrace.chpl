// Under its name of Chapel 1.28, the trace shows loops but not the initialisation of arrays.
use GPUDiagnostics;
startVerboseGPU();
on here.gpus[0] {
  var A: [1..4] int;
  A += 1;
}
