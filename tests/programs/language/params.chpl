// Params fold, and code that they rule out is never resolved.
param n = 3, name = "bel" + "fry", half = n / 2.0;
param length = name.size, text = n: string + "!";
writeln((half, name, length, text, name == "belfry", "a" < "b"));

if n > 5 then undefinedName(); else writeln("else");
writeln(n > 5 && undefinedName(), " ", n < 5 || undefinedName());
writeln(if n == 3 then "text" else 1.0);
proc neverCalled(x) do return x.noSuchField;

proc pick(param which: int) {
  if which == 0 then return "zero";
  return 1.5;
}
writeln(pick(0), pick(1));

proc nameOf(type t) param {
  select t {
    when int do return "int";
    when real, real(32) do return "real";
    otherwise do return "other";
  }
}
writeln((nameOf(int), nameOf(real(32)), nameOf(bool)));

const mixed = (1, "two", 3.0);
for param i in 0..<n by -1 do write(mixed(i), ";");
writeln();
for param i in 1..10 by 3 { if i == 4 then continue; if i == 10 then break; write(i); }
for param i in 1..0 do undefinedName();
for param i in 5..#2 do write(i);
writeln();
for param i in 1..2 do for param j in i..2 { var x: (i + j) * int; write(x.size); }
writeln();

var third = 3.0, single: real(32) = 0.1;
param foldedSingle: real(32) = 0.1;
writeln((1 / 3.0 == 1 / third, foldedSingle / 3 == single / 3, 2.0 ** -2, third ** 2, 4.0 ** 0.5));
writeln((min(2, 3.5), max(-1, 1), abs(-4), isParam(abs(-4)), isParam(n * n), isParam(third)));
writeln((nan == nan, nan != nan, nan < 1.0, 0.0 == -0.0, -(0.0)));
