// Each loop that cannot be a kernel says why, once, and still gives the right answer.
extern proc labs(x: int): int;
config const word = "yes";
var scale = 2;

proc factorial(n: int): int do return if n < 2 then 1 else n * factorial(n - 1);
proc scaled(x: int) do return x * scale;
proc twiceScaled(x: int) do return 2 * scaled(x);

pragma "no gpu codegen"
proc quietly(ref A) { forall a in A do a += 1; }

forall i in 1..1 do factorial(i);
on here.gpus[0] {
  var A: [1..3] int;
  var Names: [1..3] string;
  for 1..2 do forall i in 1..3 do A[i] += factorial(i);
  forall i in 1..3 do A[i] += twiceScaled(i);
  forall i in 1..3 do A[i] += labs(-i);
  forall i in 1..3 { const Size = [i], Work: [1..Size[0]] int; A[i] += Work.size; }
  forall i in 1..3 do A[i] += here.maxTaskPar > 0;
  forall i in 1..3 do A[i] += word + "!" == "yes!";
  forall i in 1..3 do Names[i] = "fixed";
  foreach i in 1..1 { const error = new Error(); writeln(i); }
  quietly(A);
  writeln(A, " ", Names);

  var Blank: [1..3] string;
  Names <=> Blank;  // The library's own loop is not worth a warning, but a promotion is.
  A = factorial([1, 2, 3]);
  writeln(A, " ", Blank, " ", + reduce scaled(A));
}
