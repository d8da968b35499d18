// The trace names each array's memory when it is taken and when it is given back.
use MemDiagnostics;
const gpu = here.gpus[0];
startVerboseMem();
{ var A: [1..3] int; }
on gpu { var B: [1..5] real(32); }
stopVerboseMem();
var C: [1..2] int;
