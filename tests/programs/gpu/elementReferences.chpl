// A reference to a device element stays right across launches.
proc aroundLaunch(ref element: int, ref A: [] int) {
  element = 10;
  A += 1;
  element *= 2;
  A += 1;
  return element;
}

record Cell { var value: int; proc ref bump() { value += 1; } }

on here.gpus[0] {
  var A: [1..3] int;
  ref middle = A[2];
  const ref last = A[3];
  middle = 5;
  A += 1;
  writeln(middle, " ", last);
  middle += 1;
  A *= 2;
  writeln(A);
  writeln(aroundLaunch(A[1], A));
  writeln(A);

  for a in A { A += 1; a = 0; }
  writeln(A);
  A[1] <=> A[3];
  A += 1;
  writeln(A);

  var B: [1..3] int;
  forall b in B do b = last;
  forall i in 1..1 with (ref middle) do middle = 9;
  writeln(A, "|", B);

  var Cells: [1..2] Cell;
  ref field = Cells[2].value;
  Cells[1].bump();
  forall cell in Cells do cell.bump();
  field += 10;
  forall cell in Cells do cell.bump();
  writeln(Cells.value);
}
