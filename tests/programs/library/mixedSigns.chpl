// The extremes of a signed and an unsigned integer are exact, and a quotient does not overflow.
use Math;
var negative = -5, large = max(uint), small: int(32) = -1, few: uint(32) = 7;
for param i in 0..1 {
  const (a, b) = if i == 0 then (negative, large) else (few, small);
  writeln(min(a, b), ": ", min(a, b).type: string, ", ", max(a, b), ": ", max(a, b).type: string);
}
writeln(divCeilPos(max(int), 2), " ", divCeilPos(6, 3));
const Keys = {1, 2};
writeln((50 + Keys).sorted());
