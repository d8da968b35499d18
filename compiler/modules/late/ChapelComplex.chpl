// Imaginary and complex numbers. The compiler adds, multiplies, compares and converts them.

record _imag {
  param width = 64;
  var _value: partType(width, 1);
}

record _complex {
  param width = 128;
  var re, im: partType(width, 2);
}

private proc partType(param width: int, param parts: int) type {
  if width != 32 * parts && width != 64 * parts then
    compilerError("illegal size ", width: string, " for a numeric type");
  return real(width / parts);
}

proc numBits(type t: imag(?w)) param do return w;
proc numBits(type t: complex(?w)) param do return w;

proc min(type t: imag(?w)) param do return min(real(w)): t;
proc max(type t: imag(?w)) param do return max(real(w)): t;
inline proc min(type t: complex(?w)) do return made(min(real(w / 2)), min(real(w / 2)));
inline proc max(type t: complex(?w)) do return made(max(real(w / 2)), max(real(w / 2)));

private inline proc made(re: real(?w), im: real(w)) do return new complex(2 * w, re, im);

inline operator :(parts: _tuple, type t: complex(?w)) where parts.size == 2 do
  return made(parts(0): real(w / 2), parts(1): real(w / 2));
inline operator :(z: complex(?), type t: _tuple) where t.size == 2 do return (z.re, z.im): t;

// No product of two `real(32)`s overflows a `real(64)`.
inline proc chpl_divide(a: complex(64), b: complex(64)) {
  const wide = b: complex;
  return (if b == 0 then a / wide.re else a * conj(wide) / (wide * conj(wide)).re): complex(64);
}

// By Smith's method, which does not overflow where the quotient would not.
inline proc chpl_divide(a: complex(128), b: complex(128)) {
  if b == 0 then return a / b.re;
  if abs(b.re) >= abs(b.im) {
    const ratio = b.im / b.re;
    return made(a.re + a.im * ratio, a.im - a.re * ratio) / (b.re + b.im * ratio);
  }
  const ratio = b.re / b.im;
  return made(a.re * ratio + a.im, a.im * ratio - a.re) / (b.re * ratio + b.im);
}

proc chpl_power(base: complex(?w), exponent: complex(w)) {
  if exponent == 0 then return 1: complex(w);
  if base == 0 && exponent.re > 0 then return 0: complex(w);
  return exp(exponent * log(base));
}

proc chpl_power(base: complex(?w), exponent: integral) {
  var result = 1: complex(w), square = base, rest = abs(exponent): uint;
  while rest > 0 {
    if rest & 1 then result *= square;
    square *= square;
    rest >>= 1;
  }
  return if exponent < 0 then 1 / result else result;
}

inline proc chpl_power(base: complex(?w), param exponent: integral) do
  return if exponent == 2 then base * base else chpl_power(base, chpl_opaque(exponent));

// Text

proc chpl_show(text: chpl_address, x: imag(?)) {
  chpl_show(text, x._value);
  chpl_show(text, "i");
}

proc chpl_show(text: chpl_address, z: complex(?)) {
  if isNan(z) {
    chpl_show(text, "nan");
    return;
  }
  chpl_show(text, z.re);
  chpl_show(text, if signbit(z.im) then " - " else " + ");
  chpl_show(text, abs(z.im): imag);
}

private extern proc belfry_parse_complex(data: chpl_cString, size: int, ref re: real,
                                         ref im: real): int;
private extern proc belfry_parse_imag(data: chpl_cString, size: int, ref im: real): int;

proc chpl_parse(s: string, ref value: complex(?)) {
  var wide: complex;
  const parsed = belfry_parse_complex(s._data, s._size, wide.re, wide.im);
  value = wide: value.type;
  return parsed != 0;
}

proc chpl_parse(s: string, ref value: imag(?)) {
  var wide: real;
  const parsed = belfry_parse_imag(s._data, s._size, wide);
  value = wide: value.type;
  return parsed != 0;
}

// Math. The branch cuts are C's, and the sign of a zero picks the side.

pragma "codegen for CPU and GPU"
private extern "hypot" proc hypot(x: real(64), y: real(64)): real(64);
pragma "codegen for CPU and GPU"
private extern "hypotf" proc hypot(x: real(32), y: real(32)): real(32);

private inline proc withSign(x: real(?w), of: real(w)) do
  return if signbit(of) then -abs(x) else abs(x);
private inline proc timesI(z: complex(?)) do return made(-z.im, z.re);
private inline proc overI(z: complex(?)) do return made(z.im, -z.re);

proc abs(param x: imag(?w)) param do return abs(x: real(w));
inline proc abs(x: imag(?)) do return abs(x._value);
inline proc abs(x: complex(?)) do return hypot(x.re, x.im);
// Beyond these the squares would leave the range of a `real(32)`.
proc abs(param x: complex(?)) param
where abs(x.re) + abs(x.im) > 1e-18 && abs(x.re) + abs(x.im) < 1e18 do
  return sqrt(x.re * x.re + x.im * x.im);
inline proc conj(x: imag(?)) do return -x;
inline proc conj(x: complex(?)) do return made(x.re, -x.im);
inline proc phase(x: imag(?w)) do return phase(x: complex(2 * w));
inline proc phase(x: complex(?)) do return atan2(x.im, x.re);

inline proc isFinite(x: imag(?)) do return isFinite(x._value);
inline proc isInf(x: imag(?)) do return isInf(x._value);
inline proc isNan(x: imag(?)) do return isNan(x._value);
inline proc isFinite(x: complex(?)) do return isFinite(x.re) && isFinite(x.im);
inline proc isInf(x: complex(?)) do return isInf(x.re) || isInf(x.im);
inline proc isNan(x: complex(?)) do return isNan(x.re) || isNan(x.im);

inline proc riemProj(x: complex(?w)) do
  return if isInf(x) then made(inf: real(w / 2), withSign(0: real(w / 2), x.im)) else x;

proc sqrt(x: complex(?w)): complex(w) {
  if x == 0 then return made(abs(x.re), x.im);
  if isInf(x.im) then return made(abs(x.im), x.im);
  const larger = sqrt(abs(x.re) / 2 + abs(x) / 2), smaller = abs(x.im) / larger / 2;
  return if x.re >= 0 then made(larger, withSign(smaller, x.im))
         else made(smaller, withSign(larger, x.im));
}

inline proc exp(x: complex(?)) do
  return if x.im == 0 then made(exp(x.re), x.im) else exp(x.re) * made(cos(x.im), sin(x.im));

proc log(x: complex(?)) {
  const size = abs(x), big = max(abs(x.re), abs(x.im)), small = min(abs(x.re), abs(x.im));
  // Near the unit circle, the logarithm of a rounded size would have few correct digits.
  const re = if size > 0.75 && size < 1.5 then log1p((big - 1) * (big + 1) + small * small) / 2
             else log(size);
  return made(re, phase(x));
}

inline proc sinh(x: complex(?)) do return made(sinh(x.re) * cos(x.im), cosh(x.re) * sin(x.im));
inline proc cosh(x: complex(?)) do return made(cosh(x.re) * cos(x.im), sinh(x.re) * sin(x.im));

proc tanh(x: complex(?w)): complex(w) {
  const (s, c) = (sin(x.im), cos(x.im));
  if abs(x.re) > 20 then
    return made(withSign(1: real(w / 2), x.re), 4 * s * c * exp(-2 * abs(x.re)));
  return made(sinh(x.re) * cosh(x.re), s * c) / (sinh(x.re) ** 2 + c * c);
}

inline proc sin(x: complex(?)) do return overI(sinh(timesI(x)));
inline proc cos(x: complex(?)) do return cosh(timesI(x));
inline proc tan(x: complex(?)) do return overI(tanh(timesI(x)));

// The inverses follow Kahan, "Branch Cuts for Complex Elementary Functions".

proc asin(x: complex(?)) {
  const below = sqrt(1 - x), above = sqrt(1 + x);
  return made(atan2(x.re, (below * above).re), asinh((conj(below) * above).im));
}

proc acos(x: complex(?)) {
  const below = sqrt(1 - x), above = sqrt(1 + x);
  return made(2 * atan2(below.re, above.re), asinh((conj(above) * below).im));
}

proc acosh(x: complex(?)) {
  const below = sqrt(x - 1), above = sqrt(x + 1);
  return made(asinh((conj(below) * above).re), 2 * atan2(below.im, above.re));
}

proc atanh(x: complex(?)) {
  const a = abs(x.re), b = x.im;
  return made(withSign(log1p(4 * a / ((1 - a) ** 2 + b * b)) / 4, x.re),
              atan2(2 * b, (1 - a) * (1 + a) - b * b) / 2);
}

inline proc asinh(x: complex(?)) do return overI(asin(timesI(x)));
inline proc atan(x: complex(?)) do return overI(atanh(timesI(x)));

inline proc ln(x: complex(?)) do return log(x);

// Of an imaginary number, these are real or imaginary.
inline proc cos(x: imag(?)) do return cosh(x._value);
inline proc cosh(x: imag(?)) do return cos(x._value);
inline proc sin(x: imag(?)) do return sinh(x._value): x.type;
inline proc sinh(x: imag(?)) do return sin(x._value): x.type;
inline proc tan(x: imag(?)) do return tanh(x._value): x.type;
inline proc tanh(x: imag(?)) do return tan(x._value): x.type;
inline proc asin(x: imag(?)) do return asinh(x._value): x.type;
inline proc atanh(x: imag(?)) do return atan(x._value): x.type;

// And these are complex.
inline proc exp(x: imag(?)) do return made(cos(x._value), sin(x._value));
inline proc sqrt(x: imag(?w)) do return sqrt(x: complex(2 * w));
inline proc log(x: imag(?w)) do return log(x: complex(2 * w));
inline proc ln(x: imag(?)) do return log(x);
inline proc acos(x: imag(?w)) do return acos(x: complex(2 * w));
inline proc acosh(x: imag(?w)) do return acosh(x: complex(2 * w));
inline proc asinh(x: imag(?w)) do return asinh(x: complex(2 * w));
inline proc atan(x: imag(?w)) do return atan(x: complex(2 * w));
inline proc riemProj(x: imag(?w)) do return riemProj(x: complex(2 * w));
