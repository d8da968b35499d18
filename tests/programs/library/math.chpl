// Math's procedures on the host, checked against Python's math module.
use Math;
var half = 0.5, two = 2.0, seven = 7;
writeln((sin(half), cos(half), tan(half), asin(half), acos(half), atan(half), atan2(-half, -two)));
writeln((sinh(half), cosh(half), tanh(half), asinh(half), acosh(two), atanh(half)));
writeln((exp(half), exp2(half), expm1(half), log(two), log2(two), log10(two), log1p(half)));
writeln((sqrt(two), cbrt(two), erf(half), erfc(half), gamma(half), lnGamma(half), two ** half));
writeln((floor(-half), ceil(-half), round(two + half), round(-half), trunc(-two - half), rint(two + half)));
writeln((sqrt(seven), sin(seven), exp(1), log2(seven), log2(1024)));
writeln((abs(-seven), abs(-half), sgn(-seven), sgn(half), mod(-seven, 3), mod(seven, -3), mod(-half, two)));
writeln((divCeil(seven, 2), divCeil(-seven, 2), divFloor(-seven, 2), gcd(seven * 6, 28), -5.5 % two));
writeln((min(seven, 3, 5), max(half, seven), isNan(max(half, nan)), isNan(sqrt(-two)), isInf(log(0.0)), isClose(half, 0.500001)));
writeln((pi, e, sqrt(half: real(32)).type: string, fma(two, half, two), ldExp(half, 3)));
