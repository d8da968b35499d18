interface Shape {
  proc Self.area(): real;
  proc Self.describe() do return Self: string + " of area " + this.area(): string;
}

interface Solid { Self implements Shape; }

record square: Shape {
  var side: real;
  proc area() do return side * side;
}

class Ball: Solid {
  proc area() do return 12.5;
  proc describe() do return "a ball";
}

class Marble: Ball { }

record blob { proc area() do return 1.0; }

proc kind(s: Shape) do return s.describe();
proc kind(s) do return "no shape";
writeln(kind(new square(3)), "; ", kind(new Marble()), "; ", kind(new blob()));

interface Scales(T, U) {
  proc scaled(x: T, by_: U): T;
  proc twiceScaled(x: T, by_: U): T do return scaled(scaled(x, by_), by_);
}

proc scaled(x: string, by_: int) do return x * by_;
implements Scales(string, int);

proc grow(x: ?T, n: ?U) where implements Scales(T, U) do return twiceScaled(x, n);
proc grow(x, n) do return x;
writeln(grow("ab", 2), " ", grow(1.5, 2));

record saved: serializable { }
proc isWritable(x: ?T) param where T implements writeSerializable do return true;
proc isWritable(x) param do return false;
writeln(isWritable(new saved()), " ", isWritable(new blob()));
