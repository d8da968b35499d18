// A call takes the default arguments of the method that it reaches at run time.
class Base { proc scale(by_ = 2, x: int) do return by_ * x; }
class Triple: Base { override proc scale(by_ = 3, x: int) do return by_ * x; }
class Heir: Triple { }
for one in [new Base(), new Triple(): Base, new Heir(): Base] do writeln(one.scale(x = 5), " ", one.scale(1, 5));

// `new` is promoted as any call is.
record Point { var x, y: int; }
class Cell { var value: int; proc init(half: int) { value = 2 * half; } }
writeln(new Point([1, 2], 7));
writeln(new Cell(1..2));
