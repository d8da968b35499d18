// A value that is read before its variable changes keeps the old value; a reference sees the new one.
record Point { var x, y: int; }
proc swapped(p: Point) do return new Point(p.y, p.x);
var p = new Point(1, 2);
p = swapped(p);
p = new Point(p.y + 10, p.x + 10);
writeln(p);

var t = (1, 2, 3);
t = (t(2), t(0), t(1));
writeln(t);
var a = "left", b = "right";
(a, b) = (b, a + b);
writeln(a, " ", b);
var A = [1, 2, 3], B = [4, 5, 6];
(A[0], A[2]) = (A[2], A[0]);
A = A;
writeln(A);

var r = 1..3;
for i in r { r = 1..0; write(i); }
writeln();

// A copy is not turned into a move while a reference to the original is still used.
proc keepsReference() {
  var Original = [1, 2];
  var Copy = Original;
  Copy[0] = 9;
  proc peek() do return Original[0];
  return peek();
}
writeln(keepsReference());
proc keepsDeferred() {
  var word = "kept";
  defer writeln(word);
  var other = word;
  other += "!";
}
keepsDeferred();
proc usedInNextIteration() {
  var word = "w";
  var n = 0;
  while n < 2 { var other = word; other += "!"; write(other); n += 1; }
  writeln();
}
usedInNextIteration();
proc usedTwiceInOneCall() {
  proc both(in x: string, y: string) { x += "!"; return x + y; }
  var word = "w";
  return both(word, word);
}
writeln(usedTwiceInOneCall());

proc seesChange(const ref q: Point) { p.x = 0; return q.x; }
writeln(seesChange(p));
inline proc late(x: int) { t(0) = 100; return x; }
writeln(late(t(0)));
