// A loop whose tasks have variables of their own is still a kernel.
on here.gpus[0] {
  var Sums: [1..4] int;
  var offset = 10;
  @assertOnGpu
  forall i in Sums.domain with (var Scratch: [0..2] int, in offset, ref Out = Sums) {
    for k in 0..2 do Scratch[k] = i * k;
    Out[i] = offset + Scratch[1] + Scratch[2];
  }
  writeln(Sums);
}
