// Records: fields, initialisers, methods and operators.
record Point {
  var x, y: real;
  var tag = "p";
  proc norm do return sqrt(x * x + y * y);
  proc ref move(dx = 0.0, dy = 0.0) { x += dx; y += dy; }
  proc type origin() do return new Point(tag = "origin");
}
operator +(a: Point, b: Point) do return new Point(a.x + b.x, a.y + b.y, a.tag + b.tag);
operator Point.-(a: Point) do return new Point(-a.x, -a.y);
operator :(p: Point, type t: real) do return p.norm;
proc Point.swapped() do return new Point(y, x);

var p = new Point(3, 4), q = p;
q.move(dy = 1);
writeln(p, q);
writeln(p + Point.origin(), -p.swapped());
writeln((p: real, p == q, p != q, p == new Point(3, 4)));

record Span {
  const low, high: int;
  var length = high - low;
  proc init(low: int, high: int) { this.low = low; this.high = high; }
  proc init(n: int) { this.init(0, n); length *= 10; }
  proc postinit() { write("made;"); }
}
writeln(new Span(2, 5), new Span(4));

record Vector {
  var n: int;
  var Items: [1..n] int;
  proc ref this(i: int) ref do return Items[i];
}
var v = new Vector(3), w = v;
v[2] = 7;
writeln(v, w);
w = v; w(1) += 1;
writeln(v.Items, "|", w.Items);

record Matrix { const D: domain(2); var Cells: [D] real = 1.5; }
writeln((new Matrix({1..1, 1..2})).Cells);

record Celsius { var degrees: real; }
proc Celsius.init=(other: real) { degrees = other; }
operator =(ref c: Celsius, x: real) { c.degrees = x; }
operator :(x: real, type t: Celsius) { var c: Celsius = x; return c; }
var warm: Celsius = 21.5;
record Empty { }
writeln(warm, new Empty());

proc int.doubled() do return this * 2;
var Points = [p, q];
Points[1].move(1);
writeln(21.doubled(), " ", Points.x);
