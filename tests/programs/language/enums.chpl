// Enum constants, their values, casts, order and iteration.
enum colour { red, green, blue }
enum coin { penny = 1, nickel = 5, six, dime = 2 * 5 }
var c: colour;
writeln((c, colour.size, colour.first, colour.last, c < colour.blue, c == colour.green));
for x in coin do write(x, "=", x: int, ";");
writeln();
var five = 5;
writeln((five: coin, 10: coin, "blue": colour, "colour.green": colour, c: string + "!", coin.six: real));
param value = coin.dime: int;
writeln(value);

proc colour.isWarm() do return this == colour.red;
proc shade(param x: colour) param do return if x == colour.red then 1 else 2;
writeln(c.isWarm(), shade(colour.blue), max(colour.red, colour.green));
{
  use colour;
  select c { when green, blue do writeln("cool"); when red do writeln("warm"); }
  writeln([blue, red]);
}
