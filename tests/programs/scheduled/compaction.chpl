// A scan with the loop that feeds it and the one that scatters by it.
config const n = 30001;

on here.gpus[0] {
  const Values = [i in 1..n] i;
  const Keep = [x in Values] (x % 3 == 0): int;
  const Place = + scan Keep;
  var Kept: [1..n / 3] int;
  forall i in 1..n do if Keep[i] == 1 then Kept[Place[i]] = Values[i];
  writeln(&& reduce [k in Kept.domain] Kept[k] == 3 * k, " ", Place[n] == n / 3);

  // This one reads another iteration's prefix, so it must wait for the whole scan.
  const Sums = + scan Values;
  var Rest: [1..n] int;
  forall i in 1..n do Rest[i] = Sums[n] - Sums[i];
  writeln(&& reduce [i in 1..n] Rest[i] == (n - i) * (n + i + 1) / 2);

  // A scan of two dimensions goes by rows.
  const Grid = {0..<n / 100 + 1, 0..<7};
  const Odd = [(i, j) in Grid] (7 * i + j) % 2;
  const Rank = + scan Odd;
  var Found: [1..Grid.size / 2] int;
  forall (i, j) in Grid do if Odd[i, j] == 1 then Found[Rank[i, j]] = 7 * i + j;
  writeln(&& reduce [k in Found.domain] Found[k] == 2 * k - 1);
}
