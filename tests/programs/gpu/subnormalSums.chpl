// Atomic sums of 'real(32)' keep subnormals. These terms are powers of two, so the sums are exact.
config const n = 1024;
const tiny = 0x1p-140: real(32), small = 0x1p-126: real(32);

on here.gpus[0] {
  var Sums: [0..3] atomic real(32);
  Sums[2].write(1.5: real(32) * small);
  @assertOnGpu forall i in 1..n with (ref Sums) {
    Sums[0].add(tiny);
    Sums[1].add(if i == 1 then tiny else 0: real(32));
    if i == 1 then Sums[2].sub(small);
    Sums[3].add(1);
  }
  writeln(Sums[0].read() / tiny, " ", Sums[1].read() / tiny, " ", Sums[2].read() / small, " ", Sums[3]);
}
