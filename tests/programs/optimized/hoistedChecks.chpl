// The test that stands for a loop's checks misses no index that is just one too high.
config const wrong = "", n = 10;
proc slip(form: string) do return if form == wrong then 1 else 0;

on here.gpus[0] {
  var A: [1..n] int = 1..n;
  proc at(i) do return A[i];

  const shifted = slip("shifted"), scaled = slip("scaled"), reversed = slip("reversed"),
        negated = slip("negated"), divided = slip("divided"), wrapped = slip("wrapped"),
        inner = slip("inner"), narrow = slip("narrow"), huge = slip("huge"), masked = slip("masked");
  var sums: 11 * int;
  sums[0] = + reduce [i in 1..n] at(i + shifted);
  sums[1] = + reduce [i in 1..5] at(2 * i + scaled);
  sums[2] = + reduce [i in 1..n] at(n + 1 - i + reversed);
  sums[3] = + reduce [i in -n..-1] at(i * (n - 11) + negated);
  sums[4] = + reduce [i in 3..32 + divided] at(i / (n - 7));
  sums[5] = + reduce [i in 0..10] at(i % (n + wrapped) + 1);
  proc row(i) {
    var sum = 0;
    for j in 1..5 + inner do sum += at(5 * i + j);
    return sum;
  }
  sums[6] = + reduce [i in 0..1] row(i);
  sums[7] = + reduce [i in 1: int(32)..n: int(32)] at(i + narrow: int(32));
  // The product wraps to 0, and so does a careless bound on it.
  const big = 1 << 32;
  sums[8] = + reduce [i in 0..0] at((i + big) * big + n + huge);
  sums[9] = + reduce [i in 0..7] at((i & 7) + 3 + masked);
  // These are in bounds, though the test cannot tell.
  sums[10] = + reduce [i in 1..n] at(i * i - i * (i - 1) + (i - 20) / 30 - (i - 1) * (n - 10));
  writeln(sums);
}
