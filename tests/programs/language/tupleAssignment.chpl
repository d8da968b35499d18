// The places on the left are found before any of them is stored to.
use List, Map;

var A: [0..3] int, i = 0;
(i, A[i]) = (2, 7);
writeln(i, ": ", A);

const pair = (3, 8);
(i, A[i]) = pair;
writeln(i, ": ", A);

var values = new list([10, 20, 30, 40]);
(i, (_, values[i])) = (0, pair);
writeln(i, ": ", values);

class Link { const id: int; var next: unmanaged Link?; }
const last = new unmanaged Link(2), first = new unmanaged Link(1, last);
var current: unmanaged Link? = first, previous: unmanaged Link?;
while current do (current, current!.next, previous) = (current!.next, previous, current);
writeln(previous!.id, " ", previous!.next!.id, " ", first.next);
var (a, b) = (first, last);
(a, b) = (b, a);
writeln(a.id, " ", b.id);
delete first, last;

// The map grows between the two stores of some of these.
var squares: map(int, int);
squares[0] = 0;
for k in 1..99 by 2 do (squares[k], squares[k + 1]) = (k ** 2, (k + 1) ** 2);
writeln(+ reduce squares.values());

on here.gpus[0] {
  var B: [1..4] int = 1..4;
  @assertOnGpu forall j in 1..2 do (B[j], B[5 - j]) = (B[5 - j], B[j]);
  (B[1], B[2]) = (B[2], B[1]);
  writeln(B);
}
