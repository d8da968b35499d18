// `here` in a kernel, or in what it calls, is the locale of the task that starts the loop.
proc number(i: int) do return 100 * (here.gpuId + 1) + 10 * here.id + i;

on here.gpus[0] {
  var Numbers: [1..3] int, Places: [1..2] bool;
  @assertOnGpu
  forall i in 1..3 do Numbers[i] = number(i);
  const start = here;
  @assertOnGpu
  forall place in Places do place = here.isGpu() && here == start;
  writeln(Numbers, " ", Places);
}

var OnGpu: [1..2] bool = true;
forall answer in OnGpu do answer = here.isGpu();
writeln(OnGpu);
