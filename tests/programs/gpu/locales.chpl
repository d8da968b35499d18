// `on` moves execution, and an array lives where it was declared.
const gpu = here.gpus[0];
proc place() do return here;
writeln((here, gpu, here.isGpu(), gpu.isGpu(), gpu.id, gpu.gpuId, gpu.parent == here, numLocales));
var Host: [1..2] int, total = 0;
on gpu {
  var Device: [1..2] int;
  writeln((place(), Device.locale, Host.locale, here.gpus.size));
  on Locales[0] { writeln(here); on Device do writeln(here); }
  total += 1;
}
writeln(here, " ", total);
