// Implicit conversions pick the type of a mixed expression; casts truncate and wrap.
var i8: int(8) = -3, i32: int(32) = 5, u8: uint(8) = 250, u32: uint(32) = 7, u64: uint = 9;
var r32: real(32) = 1.5, r64 = 2.5, yes = true, i64 = 300;
proc show(x) do writeln(x, ": ", x.type: string);

show(i8 + i32);
show(i8 + u8);
show(u8 + u32);
show(i32 + u8);
show(i8 + 1);
show(i8 + 1000);
show(u64 + 1);
show(yes + yes);
show(yes + i8);
show(r32 * 2);
show(r32 * 2.0);
show(r32 + r64);
show(r32 + i8);
show(i64 / 8.0);
show(if yes then i32 else r64);
show(if yes then i8 else i32);

writeln((i64: int(8), i64: uint(8), i8: uint(8), i8: uint, u8: int(8), u8: int));
writeln((300: int(8), (-3): uint(8), (-3): uint, 250: int(8)));
writeln((r64: int, (-r64): int, 2.9: int, (-2.9): int, r64: uint(8)));
writeln((i64: bool, 0: bool, r64: bool, 256: bool, yes: real, yes: int(8)));
writeln(((max(uint) - u64): real, u8: real(32), max(uint): real));
writeln((0.1: real(32) == 0.1: real(32), 0.1: real(32): real == 0.1));
writeln(("12": int + 1, "-2.5": real * 2, "true": bool, "0x1f": int, " 7 ": uint(8)));
writeln(12: string + r64: string + yes: string + i8: string);
