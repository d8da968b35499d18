// A loop's quotients and remainders are those of serial code, at the ends of the range in which it
// may multiply instead, and beyond them.
proc wrong(type t, first: t, divisor: t) {
  const last = first + 99;
  var Q, R, S, W: [0..99] t, count = 0;
  forall p in 0..99 {
    const k = first + p: t;
    Q[p] = k / divisor;
    R[p] = k % divisor;
    S[p] = p: t / divisor;
  }
  forall p in 0..99 do W[p] = ((first + p: t) % divisor + divisor) % divisor;
  for (k, q, r, w) in zip(first..last, Q, R, W) do
    count += q != k / divisor || r != k % divisor || w != (k % divisor + divisor) % divisor;
  for (p, s) in zip(0..99, S) do count += s != p: t / divisor;
  return count;
}

const top = 2 ** 31;
for place in [here, here.gpus[0]] do on place {
  var count = 0;
  for divisor in [1, 2, 3, 7, 64, 65, 641, 2 ** 30 - 1, 2 ** 30 + 1, top - 1, top, 2 ** 40, -3] do
    for first in [0, -50, top - 100, top - 50, -top, -top - 1, 2 ** 32 - 50, 2 ** 45] {
      count += wrong(int, first, divisor) + wrong(uint, first: uint >> 1, divisor: uint >> 1 | 1);
      if abs(divisor) < 2 ** 30 && abs(first + 50) <= top - 50 then
        count += wrong(int(32), first: int(32), divisor: int(32));
    }
  for divisor in [1, 7, 2 ** 30 + 1] do
    for first in [0, top - 50, 2 ** 32 - 200] do
      count += wrong(uint(32), first: uint(32), divisor: uint(32));
  for divisor in 1..60 do count += wrong(int(8), -128, divisor: int(8));
  writeln(count, " wrong");
}
