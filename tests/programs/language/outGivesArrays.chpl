config const isFirst = true;

proc first(out a) { var t = [1]; a = t; }
proc second(out a: [] int) { var t = [2, 3]; a = t; }
proc like(const other: [] int, out a: [other.domain] int) { a[1] = 7; }

proc text(fails: bool, out s) throws {
  s = "made" * 2;
  if fails then throw new Error("failed");
}

proc main() {
  for which in (isFirst, !isFirst) {
    const x;
    if which then first(x); else second(x);
    writeln(x);
  }
  const y;
  like([1, 2, 3], y);
  writeln(y);
  for fails in (false, true) do try {
    const s;
    text(fails, s);
    writeln(s);
  } catch e { writeln(e.message()); }
}
