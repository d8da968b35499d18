// Each task makes its private variables once, whatever they cost and whether or not a call is inline.
var made, ended: atomic int;
record tally {
  var seen = 0;
  proc init() { init this; made.add(1); }
  proc deinit() do ended.add(1);
}
inline proc cheap() do return 0;
proc costly() do return 0;

const n = 10_000;
var outer = 0;
var a, b, c = 0;
forall 1..n with (var x = cheap(), var y = costly(), in outer, + reduce a, + reduce b, + reduce c) {
  a += x == 0;
  b += y == 0;
  c += outer == 0;
  x += 1;
  y += 1;
  outer += 1;
}
writeln(a == b && b == c, " ", a <= here.maxTaskPar, " ", outer);

forall 1..n with (var t: tally) do t.seen += 1;
writeln(made.read() == ended.read(), " ", made.read() <= here.maxTaskPar);

// So it is in a loop expression.
const Turns = forall 1..n with (var turn = 0) do next(turn);
proc next(ref turn: int) { turn += 1; return turn; }
writeln(Turns.count(1) <= here.maxTaskPar);

// A reference is bound once for each task.
var Slots: [0..here.maxTaskPar] int, taken: atomic int;
forall 1..n with (ref slot = Slots[taken.fetchAdd(1)]) do slot += 1;
writeln(+ reduce Slots);

// The tasks of an iterator have their own too, and their own accumulators.
iter teams() { for i in 1..6 do yield i; }
iter teams(param tag: iterKind) where tag == iterKind.standalone {
  coforall team in 0..2 do for i in 1..2 do yield 2 * team + i;
}
var longest, leaders = 0;
forall teams() with (var run = 0, max reduce longest, + reduce leaders) {
  run += 1;
  longest reduce= run;
  leaders = 1;
}
writeln(longest, " ", leaders, " ", + reduce teams());

// A task ends at its first error, in its variables or in an iteration.
proc refuse(): string throws { throw new Error("refused"); }
var begun: atomic int;
try {
  forall teams() { begun.add(1); refuse(); }
} catch all: TaskErrors {
  var count = 0;
  for all do count += 1;
  writeln(count, " ", begun.read());
} catch { }
try {
  forall 1..n with (var text = refuse()) do begun.add(1);
} catch {
  writeln(begun.read());
}
