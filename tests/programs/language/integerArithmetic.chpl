// Integer operators give the same answers whether they fold or run.
var seven = 7, two = 2, minusOne = -1;
writeln((7 / 2, -7 / 2, 7 / -2, 7 % 2, -7 % 2, 7 % -2));
writeln((seven / two, -seven / two, seven / -two, seven % two, -seven % two, seven % -two));
writeln((2 ** 10, 2 ** 0, -2 ** 2, (-2) ** 3, 2 ** 3 ** 2, 2 ** -1, (-1) ** -3));
writeln((two ** 10, two ** 0, -two ** two, (-two) ** 3, two ** 3 ** two, two ** minusOne, minusOne ** -3));
writeln((7 & 2, 7 | 8, 7 ^ 2, ~7, 7 << 2, -7 >> 1));
writeln((seven & two, seven | 8, seven ^ two, ~seven, seven << two, -seven >> 1));

// Shifts and bitwise operators bind more tightly than addition.
writeln((1 + 2 << 3, 1 + 6 & 3, 4 | 1 + 1, 6 & 3 == 2));

var byte: uint(8) = 200;
writeln((byte + 100, byte * 2, byte >> 1, byte / 3, byte % 7, ~byte));
param paramByte: uint(8) = 200;
writeln((paramByte >> 1, paramByte / 3, paramByte % 7, ~paramByte));

var huge = max(uint);
writeln((huge / 2, huge % 10, huge >> 63, huge + 1, huge > 1));
writeln((max(uint) / 2, max(uint) % 10, max(uint) >> 63, max(uint) > 1));
writeln((minusOne < huge, minusOne == huge, huge >= minusOne, -1 < max(uint)));
writeln((min(int), max(int(8)), min(int(16)), max(uint(32))));
writeln((0xff, 0b101, 0o17, 1_000_000, 0xffffffffffffffff));

var x = 10;
x += 5; x -= 1; x *= 3; x /= 4; x %= 7; x **= 3; x <<= 2; x >>= 1; x |= 1; x &= 29; x ^= 6;
writeln(x);
