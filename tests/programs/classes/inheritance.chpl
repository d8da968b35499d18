// Initializers, dispatch and casts along a hierarchy.
class Shape {
  const name: string;
  proc init(name: string) {
    this.name = name;
    init this;
    writeln("as a shape: ", area());
  }
  proc postinit() do writeln("shape ready");
  proc deinit() do writeln("shape gone");
  proc area(): real do return 0;
  proc describe(unit = "m") do return name + " of " + area(): string + unit;
}

class Rectangle: Shape {
  var width, height: real;
  proc init(width: real, height: real, name = "rectangle") {
    super.init(name);
    this.width = width;
    this.height = height;
  }
  override proc area() do return width * height;
}

class Square: Rectangle {
  proc init(side: real) { super.init(side, side, "square"); }
  proc postinit() do writeln("square ready");
  proc deinit() do writeln("square gone");
  override proc describe(unit = "m") do return "a " + super.describe(unit);
}

{
  var shape: owned Shape = new Square(3);
  writeln(shape.describe(), " ", shape);
  const view = shape.borrow();
  writeln((view: Rectangle).width, " ", (view: borrowed Square?) != nil);
  const plain = new Rectangle(1, 2);
  writeln(plain.borrow(): Square?);
  try { writeln(plain.borrow(): Square); } catch e: ClassCastError { writeln("no square"); }
}

class Box {
  type t;
  const D = {1..2};
  var items: [D] t;
  proc total() do return + reduce items;
}

class WeightedBox: Box(?) {
  param factor: int;
  var extra: [D] t = 1;
  override proc total() do return factor * super.total() + + reduce extra;
}

class Ints: Box(int) { var label_ = 7; }

proc totalOf(box: Box(?t)) do return (box.total(), t: string);

var weighted = new WeightedBox(t = real, factor = 3), ints = new Ints(items = [4, 5]);
weighted.items = 2;
const box: borrowed Box(real) = weighted;
writeln(totalOf(box), " ", ints.total(), " ", ints, " ", weighted.type: string);
writeln(isSubtype(Square, Shape), " ", isSubtype(Shape, Square), " ", isClass(ints));

class Tree {
  var left, right: owned Tree?;
  proc init(depth: int) {
    if depth > 0 {
      left = new Tree(depth - 1);
      right = new Tree(depth - 1);
    }
  }
  proc size(): int do return if left then 1 + left!.size() + right!.size() else 1;
}
writeln(new Tree(4).size());

record Wrapper {
  forwarding var inner: owned Ints;
}
var wrapper = new Wrapper(new Ints(items = 10));
wrapper.label_ += 1;
writeln(wrapper.total(), " ", wrapper.label_);
