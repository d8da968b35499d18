class Cell { var value: int; }
proc same(cell: borrowed Cell) do return cell;

proc returnsBorrow() {
  var made = new Cell();
  return same(made.borrow());
}
proc returnsField() ref {
  var made = new Cell();
  return made.value;
}
proc storesOutside() {
  var kept: borrowed Cell?;
  {
    var brief = new Cell();
    kept = brief.borrow();
  }
}
proc usesEmptied(which: bool) {
  var first = new Cell();
  if which { var second = first; } else { var third = first; }
  writeln(first.value);
}

// These are sound, or their author answers for them.
proc lends(const ref owner: owned Cell) do return owner.borrow();
proc refills() {
  var first = new Cell();
  var second = first;
  first = new Cell();
  var near: borrowed Cell?;
  near = second.borrow();
  writeln(first.value);
}
pragma "unsafe"
proc trusted() { var made = new Cell(); return made.borrow(); }

returnsBorrow();
returnsField();
storesOutside();
usesEmptied(true);
const cell = new Cell();
lends(cell);
refills();
trusted();
