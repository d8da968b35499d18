// Errors unwind through scopes, expressions, `on` and parallel loops, and one that nothing catches
// stops the program.
class TooLarge: Error {
  const value: int;
  override proc message() do return value: string + " is too large";
}

record Guard {
  const name: string;
  proc deinit() do writeln("leaves ", name);
}

proc checked(n: int): int throws {
  if n < 0 then throw new IllegalArgumentError("negative");
  if n > 9 then throw new TooLarge(n);
  return n;
}

proc sum(a, b) throws {
  const guard = new Guard("sum");
  defer writeln("deferred");
  return checked(a) + if b == 0 then 0 else checked(b);
}

for (a, b) in [(1, 2), (1, 20), (-1, 0)] {
  try {
    const guard = new Guard("try");
    writeln(sum(a, b));
  } catch e: TooLarge {
    writeln(e.value, ": ", e.message());
    continue;
  } catch e {
    writeln(e);
  }
  writeln("next");
}

proc again() throws {
  try { checked(10); } catch e: IllegalArgumentError { writeln("wrong handler"); }
}
try { again(); } catch e { writeln(e.message()); }

try {
  on here do checked(11);
} catch e: TooLarge { writeln("from on: ", e.value); } catch { }

// A task ends at its first error, so each of these has one index.
iter apart(indices: range) do coforall i in indices do yield i;
try {
  forall i in apart(7..12) do checked(i);
} catch all: TaskErrors { writeln(all.size, " ", all.contains(TooLarge)); } catch { }

try {
  coforall i in 9..11 do checked(i);
} catch all: TaskErrors { writeln(all.message()); } catch { }

try {
  const doubled = [n in [1, 13]] 2 * checked(n);
  writeln(doubled);
} catch e { writeln(e.message()); }

var cells = [1, 2, 3];
proc cell(i) ref throws do return cells[checked(i)];
try! cell(1) = 5;
writeln(try! cell(1), " ", cells);

try! checked(12);
writeln("not reached");
