// Reduce, ref and in intents on a kernel.
var outside = 0;
on here.gpus[0] {
  var sum = 100, least = 50: int(32), most = -1.0;
  @assertOnGpu forall i in 1..3000 with (+ reduce sum, min reduce least, max reduce most) {
    if i > 1000 then continue;
    sum += i;
    least reduce= (i + 6): int(32);
    most = max(most, i / 4.0);
  }
  writeln((sum, least, most));

  var found = 0, pair = (0, 0.0);
  @assertOnGpu forall i in 1..1000 with (ref found, ref outside, ref pair) do
    if i * i == 529 { found = i; outside = -i; pair(1) = i; }
  writeln((found, outside, pair));
  for 1..3 { @assertOnGpu foreach 1..1 with (ref found) do found *= 2; found += 1; }
  writeln(found);

  var A: [1..4] int, scratch = 7;
  @assertOnGpu foreach i in 1..4 with (in scratch) { scratch = i; A[i] = scratch; }
  writeln(A, " ", scratch);

  var all = true, product = 1;
  forall a in A with (&& reduce all, * reduce product) { all &&= a < 4; product *= a; }
  writeln(all, " ", product);
}
