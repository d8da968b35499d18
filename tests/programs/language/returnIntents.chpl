// Procedures return values, references, types and params.
var Store: [1..3] int;
proc slot(i: int) ref do return Store[i];
slot(1) = 5;

proc larger(ref a: int, ref b: int) ref do return if a > b then a else b;
var x = 1, y = 2;
larger(x, y) = 0;
writeln((x, y));

proc whole() ref do return Store;
proc copy() do return Store;
whole()[2] = 6;
const ref Snapshot = copy();
Store[3] = 7;
writeln(Store, "|", Snapshot);

proc asReal(n: int): real do return n;
proc asPair(): (real, int) do return (1, 2);
proc asArray(): [1..2] real do return [1, 2];
proc nothingBack(): void { return; }
nothingBack();
writeln(asReal(1), asPair(), asArray());
