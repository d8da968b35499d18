// '%u' shows a negative integer in the width of its own type; '%i' keeps the sign.
writef("%xu %xu %xu %xu\n", -1: int(8), -2: int(16), -3: int(32), -4);
writef("%u %bu %ou %xi\n", -56: int(8), min(int(8)), -1: int(16), -26: int(8));

// A cast to a string is C's '%g' with a point, where 'write' turns to an exponent one digit sooner.
for x in (99999.0, 1e5, -123456.5, 123457.5, 999999.4, 999999.5, 1e-5, inf) do
  writeln(x: string, " ", x);
writeln(3e5: real(32): string, " ", 2e5i: string, " ", (1e5 - 4e5i): string);
