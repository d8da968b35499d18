// Serial sweeps with scratch arrays, whose loads start some trips early.
config const columns = 300;

for levels in (1, 7, 8, 9, 30) do on here.gpus[0] {
  var T = [(k, c) in {1..levels, 1..columns}] (k * k + 3 * c) % 11;
  const Before = T;
  forall c in 1..columns {
    var sums, partly: [0..levels] int;
    for k in 1..levels {
      sums[k] = sums[k - 1] + T[k, c] + if k < levels then Before[k + 1, c] else 0;
      T[k, c] = -1;
      if k % 2 == 0 then partly[k] = k;
    }
    for k in 1..levels by -1 do T[k, c] += sums[k] + partly[k] + if k < levels then T[k + 1, c] else 0;
  }

  var wrong = 0;
  for c in 1..columns {
    var wanted = 0;
    for k in 1..levels by -1 {
      for m in 1..k do wanted += Before[m, c] + if m < levels then Before[m + 1, c] else 0;
      wanted += (if k % 2 == 0 then k else 0) - 1;
      wrong += T[k, c] != wanted;
    }
  }
  write(wrong, " ");
}
writeln();
