// Returning, destructuring and passing on arrays and strings never leaves two owners.
var Global = [1, 2];
proc global() do return Global;
proc same(A) do return A;
proc paired(A) do return (A, 1);
var A = global(), B = same(Global), pair = paired(Global), (C, D) = (Global, Global);
A[0] = 3; B[0] = 4; pair(0)[0] = 5; C[0] = 6;
writeln((Global, A, B, pair, C, D));

// A tuple expression refers to its arrays, so this is no swap.
(A, B) = (B, A);
writeln((A, B));

record Holder { var name = "x", Items = [7, 8]; }
proc field() { var holder: Holder; return holder.Items; }
proc slice() { var Local = [1, 2, 3]; return Local[1..]; }
proc lazy() { var Local = [1, 2, 3]; return (Local * 2, [x in Local] x + 1); }
proc twice() { var word = "w"; return [word, word]; }
writeln((field(), slice(), slice().domain, lazy(), twice()));

// The last mention of `word` runs many times, so it must copy.
proc numbered(in word: string, i: int) { word += i: string; return word; }
proc promoted() { var word = "w"; const Words = numbered(word, 1..2); return Words; }
writeln(promoted());

proc make() { var holder: Holder; return holder; }
const ref Kept = make().Items;
for item in make().Items do write(item);
writeln(" ", Kept);
