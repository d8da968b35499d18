// Imaginary and complex numbers: types, conversions, arithmetic, text and Math.
use Math;

config const given = 1.5 - 2.0i;

var z = 3.0 + 4.0i, w: complex = 1, y = 2.0i;
var small: complex(64) = 0.1 + 0.5i;
proc show(x) do writeln(x, ": ", x.type: string);

show(z * y); show(y * y); show(y + y); show(y / 4); show(1 / y); show(z / y); show(z - 3);
show(small * 2); show(small * 0.5i); show(small + z); show(small * z.re); show(-z);
show((1 + 2i) / (3 - 4i)); show(z ** 2); show((1 + 1i) ** -2); show(y ** 3);

w += y; w *= w; w.im -= 1; w /= 3;
writeln(w, " ", w.re, " ", w == -1 + 1i, " ", w != w, " ", y < 3i, " ", z - 4i == 3);

param p = (1 + 2i) * (1 - 2i);
writeln(p, " ", isParam(p), " ", numBits(small.type), " ", numBytes(imag(32)));
writeln(z: real, " ", z: imag, " ", z: int, " ", y: real, " ", 7: imag, " ", true: complex(64));
writeln((1, 2.5): complex, " ", z: (2 * real), " ", z: string, " ", given);
writeln("1e-3+2e+2i": complex, " | ", " -4i ": complex, " | ", "2.5": complex, " | ", "3i": imag);
writef("%z|%.2dz|%@z|%10m|%?|%n\n", z, small, z, y, -z, z);

proc kind(x: real) do return "real";
proc kind(x: imag) do return "imag";
proc kind(x: complex(64)) do return "complex(64)";
proc kind(x: complex) do return "complex(128)";
proc half(x: complex(?w)) param do return w / 2;
writeln(kind(1), " ", kind(y), " ", kind(small), " ", kind(z), " ", half(small), " ",
        isNumeric(z), " ", isFloat(y), " ", isRecord(z));

var A = [k in 1..3] k + k * 1i;
writeln(A, " | ", A.im, " | ", + reduce A, " | ", * reduce A, " | ", abs(A * conj(A)));

writeln(abs(z), " ", phase(1i), " ", conj(z), " ", sqrt(-4 + 0i), " ", sqrt(conj(-4 + 0i)), " ",
        sqrt(z), " ", isClose(exp(pi * 1i), -1), " ", isNan(z / nan));
const v = 0.5 - 1.25i;
for f in (exp(v), log(v), v ** v, sin(v), cos(v), tan(v), sinh(v), cosh(v), tanh(v),
          asin(v), acos(v), atan(v), asinh(v), acosh(v), atanh(v)) do
  writeln(f);
writef("%.6dr %.6dr\n", jn(2, 1.0), yn(2, 1.0));
