// A class's own `==` applies however its objects are managed, and to its children.
class Point { var x: int; }
class Label: Point { }
operator Point.==(a: borrowed Point, b: borrowed Point) do return a.x == b.x;

const one = new Point(1), same = new shared Point(1), other = new Point(2), child = new Label(1);
writeln(one == same, " ", one == other, " ", one == child);

record Holder { var point: owned Point; }
writeln(new Holder(new Point(3)) == new Holder(new Point(3)));

// It does not take `nil`.
const nobody: owned Point?;
writeln(one == nil, " ", nobody == nil, " ", one == nobody);
