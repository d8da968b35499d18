// Halve an even number, and triple an odd one and add 1: how many steps does it take to reach 1?
//
//     belfry run --fast examples/collatz.chpl -- --n=1_000_000_000

config const n = 100_000, binSize = 25;

proc stepsToOne(in number: int) {
  var steps = 0;
  while number != 1 {
    number = if number % 2 == 0 then number / 2 else 3 * number + 1;
    steps += 1;
  }
  return steps;
}

on here.gpus[0] {
  const Steps = [number in 1..n] stepsToOne(number);
  const (most, slowest) = maxloc reduce zip(Steps, 1..n);
  writeln("Up to ", n, ", the slowest is ", slowest, ", with ", most, " steps.");

  var Bins: [0..most / binSize] atomic int;
  forall steps in Steps do Bins[steps / binSize].add(1);

  const tallest = max reduce Bins.read();
  for bin in Bins.domain {
    const count = Bins[bin].read();
    writef("%4i.. %9i |%s\n", bin * binSize, count, "#" * (50 * count / tallest));
  }
}
