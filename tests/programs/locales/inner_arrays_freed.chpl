// `--memLeaks` finds nothing left of the arrays that a distributed array's elements hold.
use BlockDist;
record row { var cells: [1..2] int; }
record tagged { var tags: domain(int); }
const Dealt = blockDist.createDomain({0..7});
{
  var Nested: [Dealt] [1..2] int, Rows: [Dealt] row, Tagged: [Dealt] tagged;
  var Some: sparse subdomain(Dealt);
  var Sparse: [Some] [1..2] int;
  Some += 5;
  writeln(Nested[7], " ", Rows[7].cells, " ", Sparse[5]);
}
