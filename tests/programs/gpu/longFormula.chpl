// Inlining every call would make 2**20 copies of the innermost one.
proc paths(param depth: int, x: int): int {
  if depth == 0 then return x;
  else return if x % 2 == 0 then paths(depth - 1, x / 2) + 1 else paths(depth - 1, 3 * x + 1);
}

on here.gpus[0] {
  var A: [1..4] int;
  @assertOnGpu forall i in 1..4 do A[i] = paths(20, i + 5);
  writeln(A);
}
