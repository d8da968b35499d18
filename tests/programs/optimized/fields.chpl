// A loop sees the latest value of a field that lies beside an array, however that was stored.
record grid { var n: int; var A: [0..3] int; }

proc assigned(ref g: grid) {
  var B, C: [0..3] int;
  g.n = 5;
  forall i in 0..3 do B[i] = g.n + g.A[i];
  g.n = 7;
  forall i in 0..3 do C[i] = g.n + g.A[i];
  writeln(B, " / ", C);
}

proc throughAlias(ref g: grid, ref n: int) {
  var B, C: [0..3] int;
  forall i in 0..3 do B[i] = g.n + g.A[i];
  n = 20;
  forall i in 0..3 do C[i] = g.n + g.A[i];
  writeln(B, " / ", C);
}

proc inLoop(ref g: grid, ref n: int) {
  var B, C: [0..3] int;
  forall i in 0..3 do B[i] = g.n + g.A[i];
  forall i in 0..3 with (ref n) do if i == 0 then n = 30;
  forall i in 0..3 do C[i] = g.n + g.A[i];
  writeln(B, " / ", C);
}

proc inEachStep(ref g: grid) {
  var B: [0..3] int;
  forall i in 0..3 do B[i] = g.n + g.A[i];
  for step in 1..3 {
    g.n = 100 * step;
    forall i in 0..3 do B[i] += g.n + g.A[i];
  }
  writeln(B);
}

for place in [here, here.gpus[0]] do on place {
  var g: grid;
  g.A = 0..3;
  assigned(g);
  throughAlias(g, g.n);
  inLoop(g, g.n);
  inEachStep(g);
}
