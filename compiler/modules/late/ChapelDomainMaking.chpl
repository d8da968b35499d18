// Rectangular domains from their corners, and from domains of other types.

// Each corner is a tuple, or one index for all dimensions.
proc between(low, high, param inclusive: bool) {
  if isTuple(low) && isTuple(high) then if low.size != high.size then
    compilerError("the corners of 'makeRectangularDomain' differ in size: ", low.size: string,
                  " and ", high.size: string);
  param rank = if isTuple(low) then low.size else if isTuple(high) then high.size else 1;
  var ranges: rank * side(along(low, 0), along(high, 0), inclusive).type;
  for param d in 0..<rank do ranges(d) = side(along(low, d), along(high, d), inclusive);
  return {(...ranges)};
}

private inline proc along(corner, param d: int) do
  return if isTuple(corner) then corner(d) else corner;
private inline proc side(low, high, param inclusive: bool) do
  return if inclusive then low..high else low..<high;

proc checkedCast(d: domain(?), type t) throws {
  if !d.isRectangular() || d.rank != t.rank then
    compilerError("'tryCast' needs two rectangular domains of one rank");
  var cast: t;
  for param i in 0..<d.rank do cast._ranges(i) = d.dim(i).tryCast(cast.dim(i).type);
  return cast;
}
