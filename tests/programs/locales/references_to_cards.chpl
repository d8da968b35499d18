// A reference to an element on any locale's GPU sees what loops and assignments do to it.
use BlockDist;
const Cards = for l in Locales do l.gpus[0];
proc loop(ref A: [], const ref first: int, const ref last: int) {
  forall i in A.domain do A[i] = 1;
  writeln(first, " ", last);
}
proc copy(ref A: [], const ref first: int, const ref last: int) {
  var T: [blockDist.createDomain({1..8}, Cards)] int = A - A;
  A = T;
  writeln(first, " ", last);
}
var A: [blockDist.createDomain({1..8}, Cards)] int;
for a in A do a = 7;
loop(A, A[1], A[8]);
for a in A do a = 7;
copy(A, A[1], A[8]);
ref last = A[8];
last = 5;
A += 1;
last += 1;
writeln(+ reduce A, " ", last);

proc same(ref x) ref do return x;
proc returned() {
  var B: [A.domain] int;
  ref first = same(B[1]), last = same(B[8]);
  forall b in B do b = 1;
  first += 1;
  last += 2;
  writeln(B);
}
returned();
