// An array type keeps its domain when it is passed, and an `out` formal gives a variable its type.
proc filled(type t, value) {
  var made: t;
  made = value;
  return made;
}
writeln(filled([2..4] int, 7).domain, " ", filled([1..2] [1..3] real, 0.5));

record Pair {
  type t;
  var left, right: t;
}
writeln(new Pair([1..2] bool));

proc halve(n: int, out half: int, out note: string) { half = n / 2; note = "halved"; }
var half;
const note;
halve(9, half, note);
writeln(half, " ", note);

class Spread: ReduceScanOp {
  type eltType;
  var low = max(eltType), high = min(eltType);
  proc accumulate(x) { low = min(low, x); high = max(high, x); }
  proc generate() do return high - low;
}
writeln(Spread reduce [4, 9, 1], " | ", Spread scan [4, 9, 1]);
