// Default, named and variable-length arguments.
proc box(width = 1, height = width * 2, depth: real = width + height) do return (width, height, depth);
writeln(box(), box(3), box(height = 5), box(depth = 0, 2), box(depth = 1, height = 2, width = 3));

var calls = 0;
proc next() { calls += 1; return calls; }
proc stamp(x = next()) do return x;
const stamps = (stamp(), stamp(10), stamp());
writeln(stamps);

const scale = 10;
proc scaled(x = scale) do return x;
{
  const scale = 99;
  writeln(scaled());
}

proc zero(type t = real, param count = 2) { var x: count * t; return x; }
writeln(zero(), zero(int), zero(count = 1));

proc count(items...?n) param do return n;
proc total(terms: real...) { var sum = 0.0; for t in terms do sum += t; return sum; }
proc pair(x: int...2) do return x(0) - x(1);
proc ends(first, middle..., last) do return (first, middle, last);
proc forward(items...) do return total((...items), 100);
writeln(count(1, "a", 2.0), " ", total(1, 2.5, 3), " ", pair(5, 3), " ", forward(1, 2));
writeln(ends(1, 2, "three", 4));

proc joined(items..., separator = ", ") {
  var text = items(0): string;
  for param i in 1..<items.size do text += separator + items(i): string;
  return text;
}
writeln(joined(1, 2.5, true, separator = "/"));

proc clear(ref items...) { for param i in 0..<items.size do items(i) = 0; }
var a = 1, b = 2.0;
clear(a, b); writeln((a, b));

proc names(type types...) do return types(0): string + types(1): string;
writeln(names(bool, string));
proc product(param factors: int...) param do return factors(0) * factors(1);
writeln(product(6, 7));
proc norm((x, y): 2 * int) do return x * x + y * y;
writeln(norm((3, 4)));

// A formal's domain may name a later formal.
proc lastOf(values: [0..<count] int, count: int) do return values[count - 1];
writeln(lastOf([4, 5], 2));
