// A seed gives the same numbers one at a time, in parallel, and in a kernel.
use GpuDiagnostics, Random, Sort;

var stream = new randomStream(real, 42), words = new randomStream(uint(32), 42);
writeln(for 1..3 do stream.next(), " | ", for 1..3 do words.next());
writeln(new randomStream(int(8), 42).next(), " ", new randomStream(complex, 42).next(), " ",
        new randomStream(int, 42).next(1, 6), " ", new randomStream(real(32), 42).next(-1, 1));

const D = {1..30, 1..33 by 2};
var onHost: [D] real;
fillRandom(onHost, 42);
stream.skipTo(0);
writeln(&& reduce (for x in onHost do x == stream.next()));

on here.gpus[0] {
  var A: [D] real, dice: [1..6000] int;
  startGpuDiagnostics();
  fillRandom(A, 42);
  fillRandom(dice, 1, 6, 7);
  stopGpuDiagnostics();
  const expected = onHost;
  writeln(getGpuDiagnostics()[0].kernel_launch, " ", && reduce (A == expected), " ", minmax reduce dice, " ",
          abs(+ reduce dice - 21_000) < 500);
}

// A quarter of these draws would be biased, and are drawn again.
var wide: [1..4000] uint;
fillRandom(wide, 0, 3: uint << 62, 5);
writeln(abs(+ reduce (wide < 1 << 62) - 1333) < 150);

var chooser = new randomStream(int, 3), cards = chooser.permute(1..20);
const hand = chooser.sample(cards, 20);
writeln(isSorted(cards), " ", sorted(hand), " ", (5..7).contains(chooser.choose(5..7)));
