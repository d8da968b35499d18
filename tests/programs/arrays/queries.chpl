// The methods of ranges, domains and arrays that search, convert or speak of locales.
var r = 1..9 by 2;
r += 1;
var Head: [1..2] int = r;
writeln(Head, " ", r, " ", (0..10 by 4).offset(1), " ", (1..5 by 1).tryCast(range(int(8))));
try { (1..5 by 2).tryCast(range); } catch e: IllegalArgumentError { write("stride "); } catch { }
try { (1..500).tryCast(range(int(8))); } catch { writeln("bounds"); }

var D = {1..2, 0..8 by 4}, M: [D] int = [(i, j) in D] i + j, at: index(D);
writeln((M.find(6), M.find(99), M.find(9, at), at, M.count(5), [4, 5, 5].find(5)));
M.localAccess[1, 0] = -1;
writeln(D.boundingBox(), ({1..2}: domain(1, int(16))).idxType: string, M.localSlice(1, ..));
writeln(M.localSubdomain(), M.targetLocales()[0]);
D.clear();
writeln(D.size, " ", M.size);
