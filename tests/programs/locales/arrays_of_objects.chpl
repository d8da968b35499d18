// An object is the same one on every node, however the array that names it is copied.
use BlockDist;

class Cell { var home = here.id; }

const first = new unmanaged Cell();
var Cells: [1..4] unmanaged Cell? = first;
on Locales[1] {
  const second = new unmanaged Cell();
  Cells[3..4] = second;
  var Copies: [1..4] unmanaged Cell?;
  Copies = Cells;
  writeln(Copies == first, " ", Copies == second, " ", Copies!.home);
  Copies[1] = second;
  Cells = Copies;
}
writeln(Cells!.home);

var Owners: [blockDist.createDomain(1..4)] owned Cell = for 1..4 do new Cell();
writeln(Owners.home);
