// Tuples: indexing, destructuring, expansion and element-wise operators.
var t = (1, 2.5, "three"), same: 3 * int = (4, 5, 6);
t(0) += 1;
writeln(t, t.size, (7,), t.type: string, same.type: string);
for i in same.indices do same[i] *= i;
writeln(same);
for x in t do write(x, ";");
for x in same do write(x, ";");
writeln();
for x in same do x += 1;
writeln(same);

var (a, (b, _), c) = (1, (2, 3), 4);
(a, b) = (b, a);
writeln((a, b, c));
(a, b, c) = (b + c, a, a);
(_, c) = (0, 9);
writeln((a, b, c));
var (x, y): (real, real) = (1, 2);
writeln(x, " ", y);

writeln((1, 2) + (10, 20), (1, 2) * 3, 1.0 / (2, 4), -(1, -2), (7, 8) % 3);
writeln(((1, 2) < (1, 3), (2, 0) <= (1, 9), (1, "a") == (1, "a"), (1, 2) != (1, 2)));
same += (1, 1, 1);
writeln((0, (...same), 0), (1.9, 2.1): (int, int), max((...same)));
writeln(+ reduce same);

// A tuple variable owns copies of what it was made from.
var A = [1, 2], word = "old";
var held = (A, word);
A[0] = 9; word = "new";
writeln(held);
proc divide(n, d) do return (n / d, n % d);
const (quotient, remainder) = divide(17, 5);
writeln(quotient, remainder);
var matrix: 2 * (2 * real);
for i in 0..1 do matrix[i][1 - i] = i + 1;
writeln(matrix);
