// Strided, counted, aligned and empty ranges, and their queries.
proc show(r) { write(r, ":"); for i in r do write(" ", i); writeln(); }
show(1..10 by 3);
show(1..10 by -4);
show(-5..<0 by 2);
show(1..10 by 2 by -2);
show(1..10 by 3 align 0);
show(-7..7 by 5 align -1);
show(5..#3);
show(..5 # -2);
show(5..4);
show(0..#0);
show(0..#6 by 2);

proc list(r) { for i in r do write(i, ";"); writeln(r.size); }
list(0.. by 2 # 3);
list(1..10 by -3 # 2);
list(1..10 by 3 # -2);
list(1..10 by -3 # -2);
list((1..20 by 2)[3..20 by 3]);
list((1..10 by 2)[2..10 by 2]);
list((1..10)[..3]);
list((1..5)[2..4 by -1]);
list((1..7 by 3) + 1);
list(2..3 by 10 align 5);
var step = -2;
list(1..6 by step);

const r = 0..10 by -3;
writeln((r.first, r.last, r.low, r.high, r.lowBound, r.highBound, r.stride, r.alignment));
writeln((r.contains(4), r.contains(3), r.contains(-2), r.contains(1..7 by 6), r.isEmpty()));
writeln((r.indexOrder(4), r.indexOrder(5), r.orderToIndex(1)));
writeln(((1..9).expand(1), (1..9).interior(-2), (1..9).exterior(2), (1..9).translate(-1)));
writeln((1..0 == 5..2, (1..5 by 2) == (1..6 by 2), 1..3 == (1..3 by -1)));
writeln((1.., ..5, .., 1.. by 2));
var unset: range;
writeln(unset);
