// Reductions into arrays run on the GPU, whatever their type, operator and rank.
config const n = 6000, bins = 6;

on here.gpus[0] {
  const each = n / bins;
  var Counts: [0..<bins] int(32) = 1, Sums: [0..<bins, 0..1] real, Pairs: [0..<bins] 2*real;
  var Least: [0..<bins] real = 1e9, Most: [0..<bins] int, Bits: [0..<bins] uint;
  @assertOnGpu
  forall i in 0..<n with (+ reduce Counts, + reduce Sums, + reduce Pairs, min reduce Least,
                          max reduce Most, | reduce Bits) {
    const bin = i % bins;
    Counts[bin] += 1;
    Sums[bin, 0] += 0.5;
    Sums[bin, 1] += i / bins;
    Pairs[bin] += (1.0, 2.0);
    Least[bin] = min(Least[bin], i);
    if i > Most[bin] then Most[bin] = i;
    Bits[bin] |= 1: uint << (i / bins % 2);
  }
  writeln(&& reduce [bin in 0..<bins]
    Counts[bin] == each + 1 && Sums[bin, 0] == each / 2.0 && Sums[bin, 1] == each * (each - 1) / 2 &&
    Pairs[bin] == (each: real, 2.0 * each) && Least[bin] == bin && Most[bin] == n - bins + bin &&
    Bits[bin] == 3);
}
