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

inline proc abs(x: imag(?)) do return abs(x._value);
inline proc abs(z: complex(?)) do return hypot(z.re, z.im);
inline proc conj(x: imag(?)) do return -x;
inline proc conj(z: complex(?)) do return made(z.re, -z.im);
inline proc phase(x: imag(?w)) do return phase(x: complex(2 * w));
inline proc phase(z: complex(?)) do return atan2(z.im, z.re);

inline proc isFinite(x: imag(?)) do return isFinite(x._value);
inline proc isInf(x: imag(?)) do return isInf(x._value);
inline proc isNan(x: imag(?)) do return isNan(x._value);
inline proc isFinite(z: complex(?)) do return isFinite(z.re) && isFinite(z.im);
inline proc isInf(z: complex(?)) do return isInf(z.re) || isInf(z.im);
inline proc isNan(z: complex(?)) do return isNan(z.re) || isNan(z.im);

inline proc riemProj(z: complex(?w)) do
  return if isInf(z) then made(inf: real(w / 2), withSign(0: real(w / 2), z.im)) else z;

proc sqrt(z: complex(?w)): complex(w) {
  if z == 0 then return made(abs(z.re), z.im);
  if isInf(z.im) then return made(abs(z.im), z.im);
  const larger = sqrt(abs(z.re) / 2 + abs(z) / 2), smaller = abs(z.im) / larger / 2;
  return if z.re >= 0 then made(larger, withSign(smaller, z.im))
         else made(smaller, withSign(larger, z.im));
}

inline proc exp(z: complex(?)) do
  return if z.im == 0 then made(exp(z.re), z.im) else exp(z.re) * made(cos(z.im), sin(z.im));

proc log(z: complex(?)) {
  const size = abs(z), big = max(abs(z.re), abs(z.im)), small = min(abs(z.re), abs(z.im));
  // Near the unit circle, the logarithm of a rounded size would have few correct digits.
  const re = if size > 0.75 && size < 1.5 then log1p((big - 1) * (big + 1) + small * small) / 2
             else log(size);
  return made(re, phase(z));
}

inline proc sinh(z: complex(?)) do return made(sinh(z.re) * cos(z.im), cosh(z.re) * sin(z.im));
inline proc cosh(z: complex(?)) do return made(cosh(z.re) * cos(z.im), sinh(z.re) * sin(z.im));

proc tanh(z: complex(?w)): complex(w) {
  const (s, c) = (sin(z.im), cos(z.im));
  if abs(z.re) > 20 then
    return made(withSign(1: real(w / 2), z.re), 4 * s * c * exp(-2 * abs(z.re)));
  return made(sinh(z.re) * cosh(z.re), s * c) / (sinh(z.re) ** 2 + c * c);
}

inline proc sin(z: complex(?)) do return overI(sinh(timesI(z)));
inline proc cos(z: complex(?)) do return cosh(timesI(z));
inline proc tan(z: complex(?)) do return overI(tanh(timesI(z)));

// The inverses follow Kahan, "Branch Cuts for Complex Elementary Functions".

proc asin(z: complex(?)) {
  const below = sqrt(1 - z), above = sqrt(1 + z);
  return made(atan2(z.re, (below * above).re), asinh((conj(below) * above).im));
}

proc acos(z: complex(?)) {
  const below = sqrt(1 - z), above = sqrt(1 + z);
  return made(2 * atan2(below.re, above.re), asinh((conj(above) * below).im));
}

proc acosh(z: complex(?)) {
  const below = sqrt(z - 1), above = sqrt(z + 1);
  return made(asinh((conj(below) * above).re), 2 * atan2(below.im, above.re));
}

proc atanh(z: complex(?)) {
  const x = abs(z.re), y = z.im;
  return made(withSign(log1p(4 * x / ((1 - x) ** 2 + y * y)) / 4, z.re),
              atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2);
}

inline proc asinh(z: complex(?)) do return overI(asin(timesI(z)));
inline proc atan(z: complex(?)) do return overI(atanh(timesI(z)));

inline proc ln(z: complex(?)) do return log(z);
inline proc sqrt(x: imag(?w)) do return sqrt(x: complex(2 * w));
inline proc exp(x: imag(?)) do return made(cos(x._value), sin(x._value));
inline proc log(x: imag(?w)) do return log(x: complex(2 * w));
inline proc sin(x: imag(?w)) do return sin(x: complex(2 * w));
inline proc cos(x: imag(?w)) do return cos(x: complex(2 * w));
inline proc tan(x: imag(?w)) do return tan(x: complex(2 * w));
