// Params wrap and round in their own type, as variables do.
param small = 7: int(8), byte = 200: uint(8), single = 16777217: real(32);
var smallVariable = small, byteVariable = byte, odd = 16777217;
writeln((small * 20: int(8), byte << 1, byte + byte, single: int, -7.5 % 2.0, 3 ** 39));
var real75 = 7.5, three = 3;
writeln((smallVariable * 20, byteVariable << 1, byteVariable + byteVariable, odd: real(32): int, -real75 % 2.0, three ** 39));
