// Rectangular domains of rank 1 to 4, with odd bounds and strides.
const Line = {-2..2}, Plane = {-1..1, 10..16 by 3}, Space = {0..1, 5..5, -3..-2}, Four = {1..2, 1..3, 0..0, 1..8 by -4};
writeln(Line, Plane, Space, Four);
writeln((Line.size, Plane.size, Space.size, Four.size, Four.rank, Four.shape));
writeln((Line.low, Line.high, Plane.low, Plane.high, Plane.stride));
writeln((Four.first, Four.last, Four.low, Four.lowBound));
writeln((Plane.dim(1), Plane.dims(), Line.dims(), Line.shape));
for d in 0..<Space.rank do write(Space.dim(d).size);
writeln();
writeln((Plane.contains((0, 13)), Plane.contains(0, 14), Line.contains(3), Line.contains({0..1})));
for point in Space do write(point);
writeln();
for (i, _, _, l) in Four[.., 1..1, .., ..] do write(i, l, ";");
writeln();

const Square = {1..4, 1..4};
writeln(Square.expand(1), Square.expand(-1, 0), Square.expand((0, 2)));
writeln(Square.interior(1, -2), Square.exterior(-1, 0), Square.translate(2, -2));
writeln(Square[2.., ..2], Square[3, ..], Square[{0..2, 3..9}], Square # (2, 3));
writeln(Square by 2, Square by (1, 3), Line by -1, Line # 2);
writeln((Square == {1..4, 1..4}, Square != Square.expand(1), Square.isEmpty(), {1..3, 1..0}.size));
writeln(Square.orderToIndex(5));
for point in {1..3, 1..0} do writeln("never");

var Free: domain(2);
writeln(Free);
Free = Square;
var Copy = Free;
Free = {0..0, 0..0};
writeln(Free, Copy);
var corner: index(Square) = Square.high;
writeln(corner, " ", Square.idxType: string);
const FromRange: domain(1) = 1..4, FromRanges: domain(2) = (1..2, 1..3);
writeln(FromRange, FromRanges);
