// A loop expression has the shape of what it iterates over.
const Squares = [i in 2..5] i * i;
writeln(Squares, " ", Squares.domain);
const Table = forall (i, j) in {0..1, 1..2} do i + j / 2.0;
writeln(Table, " ", Table.domain);
const Sums = foreach (s, i) in zip(Squares, 1..) do s + i;
writeln(Sums, " ", Sums.domain);
const Odd = [i in 1..7 by 2] (i, i: string);
writeln(Odd[5], " ", Odd.domain);
writeln([1..3] 7, "|", [i in 1..0] i, "|", [i in 1..4] if i % 2 == 0 then i else -i);

var running = 0;
proc accumulate(x) { running += x; return running; }
const Serial = for i in 1..4 do accumulate(i);
writeln(Serial);
const Rows = [i in 1..2] [j in 1..3] i * j;
writeln(Rows[2]);
