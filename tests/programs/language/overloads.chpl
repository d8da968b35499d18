// A call picks the overload that needs the least conversion and is the most specific.
var i8: int(8), i32: int(32), u8: uint(8), u32: uint(32), r32: real(32);

proc width(x: int(8)) do return "i8";
proc width(x: int(32)) do return "i32";
proc width(x: int) do return "i64";
proc width(x: uint) do return "u64";
proc width(x: real) do return "r64";
writeln((width(i8), width(1), width(1: int(16)), width(u32), width(r32), width(true)));

proc precision(x: real(32)) do return 32;
proc precision(x: real(64)) do return 64;
writeln((precision(r32), precision(1.0), precision(1), precision(i32), precision(u8)));

proc kind(x) do return "any";
proc kind(x: int) do return "int";
proc kind(x: []) do return "array";
proc kind(x: range) do return "range";
writeln((kind(1), kind(i8), kind("s"), kind([1]), kind(1..2), kind(1..2 by 2)));

proc known(param x: int) do return "param";
proc known(x: int) do return "value";
proc known(type t) do return "type";
const one = 1;
writeln((known(1), known(one), known(int), known(1 + 2)));

proc guarded(x) where isReal(x) do return "where";
proc guarded(x) do return "plain";
writeln((guarded(1.0), guarded(1)));

proc family(x: integral) do return "integral";
proc family(x: int(32)) do return "exact";
proc family(x: real) do return "real";
writeln((family(i32), family(u8), family(r32)));

proc named(a: int) do return "a";
proc named(b: int) do return "b";
writeln(named(a = 1), named(b = 1));

proc whole(x: int) do return "element";
proc whole(x: [] int) do return "array";
writeln(whole([1, 2]));

proc near(x: int) do return "outer";
{
  proc near(x: int) do return "inner";
  writeln(near(1));
}
