// A transposing loop uses the component of an element that the iteration itself chose.
config const n = 128;

on here.gpus[0] {
  const D = {0..<n, 0..<n};
  var Pairs, Stored: [D] 2 * int;
  var Loaded, Choice: [D] int;
  Pairs = (1, 100);
  Choice = 1;
  writeln(Choice[0, 0]);

  forall (i, j) in D {
    var k = 0;
    if i < j then k = 1;
    Loaded[i, j] = Pairs[j, i][k];
  }
  writeln(Loaded[0, 1], " ", Loaded[1, 0]);
  writeln((+ reduce Loaded) == 100 * (n * (n - 1) / 2) + n * (n + 1) / 2);

  forall (i, j) in D {
    const k = Choice[i, j];
    Choice[i, j] = 0;
    Stored[j, i][k] = 1;
  }
  writeln(Stored[0, 1]);
  writeln((+ reduce Stored) == (0, n * n));
}
