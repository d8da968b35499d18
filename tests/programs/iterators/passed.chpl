// An iterator, a loop expression or a promoted call stays lazy when a generic formal takes it.
var pulled = 0;
iter squares(n: int) {
  for i in 1..n {
    pulled += 1;
    yield i * i;
  }
}

proc firstAbove(values, limit) {
  for v in values do if v > limit then return v;
  return -1;
}
proc handOn(values) do return firstAbove(values, 10);

writeln(firstAbove(squares(100), 20), " after ", pulled);
pulled = 0;
writeln(handOn(squares(100)), " after ", pulled);

// What an expression uses of its procedure goes with it, and each loop over it starts afresh.
proc twice(values) do return (+ reduce values) + (+ reduce values);
proc counted(step: int) {
  var calls = 0;
  proc next(i: int) { calls += 1; return i * step; }
  const total = twice(for i in 1..3 do next(i));
  return (total, calls);
}
writeln(counted(10));

// It keeps its shape, and its references.
proc stored(values) { const copy = values; return copy.domain; }
var Grid: [1..2, 0..2] int;
writeln(stored(Grid + 1), " ", stored([i in 5..7] i), " ", stored(squares(2)));

iter ends(ref A: [] int) ref { yield A[A.domain.low]; yield A[A.domain.high]; }
proc fill(places, value: int) { for place in places do place = value; }
var Row: [1..4] int;
fill(ends(Row), 9);
record cell { var heat: int; }
var Cells: [1..2] cell;
fill(Cells.heat, 4);
writeln(Row, " ", Cells);

// A formal that is indexed is computed once.
proc outerSum(values) do return values[0] + values[values.size - 1];
pulled = 0;
writeln(outerSum(squares(3)), " after ", pulled);

// A recursion makes arrays, or else its types would have no end.
proc halve(values, times: int): int do
  return if times == 0 then + reduce values else halve(values / 2, times - 1);
writeln(halve([16, 32] * 1, 3));

// `these` may return the iterator that it stands for.
record bag {
  var items: [1..3] int;
  proc ref these() do return ends(items);
}
var b: bag;
for item in b do item = 5;
writeln(b.items);
