// A result may be declared as a tuple of arrays, and arrays may be what a reduction combines.
proc pair(n): ([0..<n] real, [1..n] int, int) {
  var A: [1..n] int = 1..n;
  return (A, A * 2, n);
}

for place in [here, here.gpus[0]] do on place {
  const (halves, doubles, count) = pair(3);
  writeln(halves.domain, " ", halves, " / ", doubles, " / ", count);

  var rows: [1..3] [5..6] int;
  for i in 1..3 do rows[i] = [i, -i];
  const sums = + reduce rows;
  writeln(sums.domain, " ", sums, " / ", max reduce rows, " / ", * reduce [i in 1..2] rows[i] + 3);
}
