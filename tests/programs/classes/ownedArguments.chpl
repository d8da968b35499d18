class Cell {
  var value: int;
  proc deinit() do writeln("free ", value);
}

// A default sees the object that the formal has taken.
proc take(in cell: owned Cell?, twice = 2 * cell!.value) do writeln(twice);

// Borrowing through a tuple leaves the objects with their owners.
proc sum(cells: (borrowed Cell, borrowed Cell)) do return cells(0).value + cells(1).value;

proc main() {
  var given: owned Cell? = new Cell(4);
  take(given);
  writeln(given);
  take(new Cell(5));

  var a = new Cell(1), b = new Cell(2);
  writeln(sum((a, b)));
  writeln(sum((a, b)));
}
