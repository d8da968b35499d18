// A reference to a device element stays right across launches.
proc aroundLaunch(ref element: int, ref A: [] int) {
  element = 10;
  A += 1;
  element *= 2;
  A += 1;
  return element;
}

record Cell { var value: int; proc ref bump() { value += 1; } }

record Row { var items: [1..3] int; proc ref this(i: int) ref do return items[i]; }

proc afterLaunch(ref A: [] int) { A += 1; return 7; }

iter each(ref A: [] int) ref { for i in A.domain do yield A[i]; }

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

  // References whose array the compiler cannot see.
  var row: Row;
  ref second = row[2];
  row.items += 1;
  second += 9;
  row.items *= 2;
  writeln(row.items);
  aroundLaunch(row[1], row.items);
  writeln(row.items);
  row[3] = afterLaunch(row.items);
  row.items += 1;
  writeln(row.items);
  ref first = row[1];
  first = + reduce row.items;
  writeln(max reduce row.items);
  ref either = if first > 0 then B[1] else B[2];
  B += 1;
  either *= 10;
  B += 1;
  writeln(B);
  for (a, b) in zip(each(A), each(B)) { B += 1; b += 10; }
  B += 1;
  writeln(B);
}
