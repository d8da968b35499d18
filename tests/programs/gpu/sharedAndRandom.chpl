// A kernel may hold a `shared` object for a while, and fill an array of its own with random numbers.
use Random;
config const m = 100, n = 300;

class Gain {
  const factor: int;
  proc deinit() do writeln("deleted");
}

proc draw(seed: int) {
  var numbers: [1..m] int;
  fillRandom(numbers, 0, 9, seed);
  return + reduce numbers;
}

const Wanted = for i in 1..n do 2 * draw(i);

on here.gpus[0] {
  var Got: [1..n] int;
  const gain = new shared Gain(2);
  @assertOnGpu forall i in 1..n {
    const own = gain;
    Got[i] = own.factor * draw(i);
  }
  writeln(Got.equals(Wanted));
}
