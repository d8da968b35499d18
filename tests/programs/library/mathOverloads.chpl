// Math on params and on imaginary numbers, and by its module's name.
import Math;

for param x in -7..7 by 7 {
  param up = Math.divCeil(x, 2), down = Math.divFloor(x, -2), rest = mod(x, -3);
  writeln(up, " ", down, " ", rest);
}
param size = abs(-1.5i), words = Math.divCeil(9: uint, 4);
writeln(size, " ", words, " ", abs(8.0 - 15.0i), " ", Math.min(4, 2, 3), " ", Math.max(1, 2.5));
writeln(Math.lcm(4, 6), " ", Math.lcm(-21, 6), " ", Math.lcm(0, 0), " ", Math.j0(0.0));

use Math;
var x = 0.5i;
writeln((cos(x), cosh(x), sin(x), sinh(x), tan(x), tanh(x), asin(x), atanh(x)));
writeln((acos(x), acosh(x), asinh(x), atan(x), ln(x)));
writeln(sin(x: imag(32)).type: string, " ", cos(x: imag(32)).type: string);
