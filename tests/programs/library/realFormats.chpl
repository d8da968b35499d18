// Reals print with six significant digits, and in exponent form from 1e5 up.
writeln((1.0, 1.0 / 3, 12345.678, 99999.0, 100000.0, 123456.0, 1234567.0));
writeln((0.0001, 0.00001, 0.000123456789, -0.0, 99999.96, 250000.0, 999999.9));
var zero = 0.0;
writeln((1 / zero, -1 / zero, zero / zero, -(zero / zero)));
writeln((max(real), min(real), 5e-324, max(real(32)), 0.1: real(32), 1e100));
writeln((0x1.8p1, .5, 1e3, 1_0.2_5));
writeln(2.0: string, " ", 1e10: string, " ", (1.0 / 3): string);
