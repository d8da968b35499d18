// What needs no `use` takes its arguments by their documented names.
use Math;

const r = 10..20 by 2;
writeln(r.contains(ind = 12), " ", r.indexOrder(ind = 14), " ", r.orderToIndex(ord = 3));
writeln((3..7).expand(offset = 1), " ", (3..7).exterior(offset = 2), " ", r.offset(offset = 1).low);

const D = {1..2, 1..3};
writeln(D.expand(off = 1), " ", D.translate(off = (1, 2)), " ", D.contains(idx = (2, 3)));

var A = [5, 7, 7, 9], at: int;
writeln(A.count(val = 7), " ", A.find(val = 9), " ", A.find(val = 7, idx = at), " ", at);
writeln(A.equals(that = A), " ", A.reindex(newDomain = {3..6})[6]);
writeln(reshape(D = {0..1, 0..1}, A = A));

var total: atomic int;
total.write(val = 4);
total.max(val = 9, order = memoryOrder.relaxed);
writeln(total.exchange(val = 1), " ", total.fetchSub(val = 1), " ", total.read());

writeln("-".join(x = ["a", "b"]), " ", isReal(e = 1.0), " ", 7.safeCast(T = uint(8)));
writeln(ldExp(exp = 3, x = 1.5), " ", logBasePow2(exp = 2, x = 64), " ", max(y = 2, x = 5));
writeln(abs(x = 6.0 + 8.0i), " ", conj(x = 1.0 + 2.0i));
