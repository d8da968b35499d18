// What a kernel can use from outside its loop.
config const n = 4;
record Settings { var gain = 2, offsets = (1, 2), name = "unused"; }
const settings = new Settings(), Table = [1, 2, 3, 4];
var global = 5;
proc gain() do return settings.gain;

on here.gpus[0] {
  var A, B: [0..3] int;
  @assertOnGpu forall i in 0..3 do A[i] = n * gain() + settings.offsets(i % 2);
  writeln(A);
  @assertOnGpu forall i in 0..3 do A[i] = global + Table[i];
  writeln(A);

  const Inside = {1..2};
  @assertOnGpu forall i in 0..3 do A[i] = Inside.contains(i) + A.size + A.domain.high;
  writeln(A);

  proc previous(i) do return A[max(i - 1, 0)];
  @assertOnGpu forall i in 0..3 do B[i] = previous(i);
  writeln(B);

  @assertOnGpu forall i in 0..3 { ref Chosen = if i % 2 == 0 then A else B; Chosen[i] = 0; }
  writeln(A, "|", B);

  ref Alias = A;
  @assertOnGpu forall i in 0..3 { A[i] = i; Alias[i] += A[i]; }
  writeln(A);

  // This tuple is larger than a kernel's parameter buffer.
  var large: 600 * int;
  large[599] = 3;
  @assertOnGpu forall i in 0..3 do A[i] = large[596 + i];
  writeln(A);
}
