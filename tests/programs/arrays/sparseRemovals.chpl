// Many indices leave a sparse domain in one change, and its arrays keep the other elements.
use BlockDist, CompressedSparseLayout;

proc check(ref S, ref T) {
  var A: [S] string, B: [S] [1..2] int;
  proc show() {
    var wrong = 0;
    for (i, j) in S do wrong += A[i, j] != "" && (A[i, j] != (i, j): string || B[i, j][2] != j);
    writeln(S.size, " ", + reduce [a in A] a != "", " ", wrong);
  }
  S += [k in 0..<36] (k / 6, k % 6);
  for (i, j) in S do (A[i, j], B[i, j][2]) = ((i, j): string, j);
  S -= [(5, 5), (0, 0), (7, 7), (0, 0), (2, 3)];
  show();
  T += [k in 0..<32] (k / 4, k % 4 * 2);
  S &= T;
  show();
  S -= [(3, 2), (7, 7)];
  S ^= T;
  show();
  for (i, j) in S do (A[i, j], B[i, j][2]) = ((i, j): string, j);
  T -= [k in 0..7] (k, 6);
  S = T;
  show();
  S -= S;
  S += (4, 4);
  show();
  S.clear();
}

const Parent = {0..7, 0..7}, Dealt = blockDist.createDomain(Parent);
{ var S, T: sparse subdomain(Parent); check(S, T); }
{ var S, T: sparse subdomain(Parent) dmapped new cscLayout(); check(S, T); }
{ var S, T: sparse subdomain(Dealt); check(S, T); }

// A dense array gains and loses elements at either end.
record counted { var name = "new" * 2; }
var D = {1..2, 1..2}, C: [D] counted;
for c in C do c.name = "old";
for next in ({1..3, 1..2}, {0..3, 1..2}, {0..1, 1..3}, {0..0, 1..3}) {
  D = next;
  writeln(+ reduce (C.name == "old"), " ", + reduce (C.name == "newnew"));
}
