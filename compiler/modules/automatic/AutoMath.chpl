// Mathematical functions, for the host and for kernels. Module Math adds the constants.

param inf = 1.0 / 0.0;
param nan = 0.0 / 0.0;
param INFINITY = inf;
param NAN = nan;

inline proc acos(x: real(?)) do return __primitive("math acos", x);
inline proc acosh(x: real(?)) do return __primitive("math acosh", x);
inline proc asin(x: real(?)) do return __primitive("math asin", x);
inline proc asinh(x: real(?)) do return __primitive("math asinh", x);
inline proc atan(x: real(?)) do return __primitive("math atan", x);
inline proc atanh(x: real(?)) do return __primitive("math atanh", x);
inline proc cbrt(x: real(?)) do return __primitive("math cbrt", x);
inline proc ceil(x: real(?)) do return __primitive("math ceil", x);
inline proc cos(x: real(?)) do return __primitive("math cos", x);
inline proc cosh(x: real(?)) do return __primitive("math cosh", x);
inline proc erf(x: real(?)) do return __primitive("math erf", x);
inline proc erfc(x: real(?)) do return __primitive("math erfc", x);
inline proc exp(x: real(?)) do return __primitive("math exp", x);
inline proc exp2(x: real(?)) do return __primitive("math exp2", x);
inline proc expm1(x: real(?)) do return __primitive("math expm1", x);
inline proc floor(x: real(?)) do return __primitive("math floor", x);
inline proc log(x: real(?)) do return __primitive("math log", x);
inline proc log10(x: real(?)) do return __primitive("math log10", x);
inline proc log1p(x: real(?)) do return __primitive("math log1p", x);
inline proc log2(x: real(?)) do return __primitive("math log2", x);
inline proc round(x: real(?)) do return __primitive("math round", x);
inline proc sin(x: real(?)) do return __primitive("math sin", x);
inline proc sinh(x: real(?)) do return __primitive("math sinh", x);
inline proc sqrt(x: real(?)) do return __primitive("math sqrt", x);
proc sqrt(param x: real(?)) param do return __primitive("math sqrt", x);
inline proc tan(x: real(?)) do return __primitive("math tan", x);
inline proc tanh(x: real(?)) do return __primitive("math tanh", x);
inline proc trunc(x: real(?)) do return __primitive("math trunc", x);
inline proc abs(x: real(?)) do return __primitive("math absf", x);
inline proc rint(x: real(?)) do return __primitive("math roundeven", x);
inline proc nearbyint(x: real(?)) do return rint(x);
inline proc ln(x: real(?)) do return log(x);
inline proc isFinite(x: real(?)) do return __primitive("math isfinite", x);
inline proc isInf(x: real(?)) do return __primitive("math isinf", x);
inline proc isNan(x: real(?)) do return x != x;
inline proc signbit(x: real(?w)) do return __primitive("reinterpret", x, int(w)) < 0;

inline proc atan2(y: real(64), x: real(64)) do return __primitive("math atan2", y, x);
inline proc atan2(y: real(32), x: real(32)) do return __primitive("math atan2", y, x);
inline proc atan2(y: real(?w), x: real(w)) where w == 16 do return __primitive("math atan2", y, x);
inline proc fma(x: real(?w), y: real(w), z: real(w)) where w == 16 do
  return __primitive("math fma", x, y, z);
inline proc fma(x: real(64), y: real(64), z: real(64)) do return __primitive("math fma", x, y, z);
inline proc fma(x: real(32), y: real(32), z: real(32)) do return __primitive("math fma", x, y, z);

// What MLIR has no operation for comes from the C library, and in a kernel from libdevice.
pragma "codegen for CPU and GPU" private extern "tgamma" proc c_tgamma(x: real(64)): real(64);
pragma "codegen for CPU and GPU" private extern "tgammaf" proc c_tgamma(x: real(32)): real(32);
pragma "codegen for CPU and GPU" private extern "lgamma" proc c_lgamma(x: real(64)): real(64);
pragma "codegen for CPU and GPU" private extern "lgammaf" proc c_lgamma(x: real(32)): real(32);
pragma "codegen for CPU and GPU"
private extern "ldexp" proc c_ldexp(x: real(64), exponent: int(32)): real(64);
pragma "codegen for CPU and GPU"
private extern "ldexpf" proc c_ldexp(x: real(32), exponent: int(32)): real(32);

inline proc gamma(x: real(?)) do return c_tgamma(x): x.type;
inline proc lnGamma(x: real(?)) do return c_lgamma(x): x.type;
inline proc ldExp(x: real(?), exp: int(32)) do return c_ldexp(x, exp): x.type;

inline proc logBase(x: real(?w), base: real(w)) do return log(x) / log(base);

inline proc isClose(x: numeric, y: numeric, relTol = 1e-5, absTol = 0.0) {
  if boundsChecking {
    __primitive("check", "halt reached - Input value for relTol must be positive", !(relTol < 0));
    __primitive("check", "halt reached - Input value for absTol must be positive", !(absTol < 0));
  }
  return x == y || abs(x - y) <= max(absTol, relTol * max(abs(x), abs(y)));
}

// Module ChapelComplex has these for numbers with an imaginary part.
inline proc conj(x: integral) do return x;
inline proc conj(x: real(?)) do return x;
inline proc phase(x: real(?w)) do return atan2(0: real(w), x);
inline proc riemProj(x: real(?w)) do return riemProj(x: complex(2 * w));

// The lesser and the greater

proc min(param x: numeric, param y: numeric) param do
  return (if x < y then x else y): (x + y).type;
proc max(param x: numeric, param y: numeric) param do
  return (if x > y then x else y): (x + y).type;

// A NaN on either side is the result.
inline proc min(x: numeric, y: numeric) do
  return chpl_pick(chpl_leastType(x.type, y.type),
                   if isIntegralType(x.type) then x < y else (x < y) | (x != x), x, y);
inline proc max(x: numeric, y: numeric) do
  return chpl_pick((x + y).type, (x > y) | (x != x), x, y);

// These keep a literal from widening the result.
inline proc min(x: numeric, param y: numeric) do return min(x, chpl_opaque(y: (x + y).type));
inline proc max(x: numeric, param y: numeric) do return max(x, chpl_opaque(y: (x + y).type));
inline proc min(param x: numeric, y: numeric) do return min(y, x);
inline proc max(param x: numeric, y: numeric) do return max(y, x);

inline proc chpl_pick(type t, first: bool, x, y) do return if first then x: t else y: t;

// The lesser of a signed and an unsigned integer may be negative.
proc chpl_leastType(type s, type t) type {
  type sum = (chpl_opaque(0: s) + chpl_opaque(0: t)).type;
  return if isUintType(sum) && (isIntType(s) || isIntType(t)) then int(numBits(sum)) else sum;
}

inline proc min(x, y) where chpl_isOrderedWhole(x.type) && x.type == y.type do
  return if x < y then x else y;
inline proc max(x, y) where chpl_isOrderedWhole(x.type) && x.type == y.type do
  return if x > y then x else y;

// Whether `min` compares two such values, rather than their elements.
proc chpl_isOrderedWhole(type t) param do
  return !(isNumericType(t) || isArrayType(t) || isDomainType(t) || isRangeType(t));

inline proc min(x, y, z...) do return min(min(x, y), (...z));
inline proc max(x, y, z...) do return max(max(x, y), (...z));

// Integers

inline proc abs(x: int(?)) do return __primitive("math absi", x);
inline proc abs(x: uint(?)) do return x;
proc abs(param x: numeric) param where isIntegralType(x.type) || isRealType(x.type) do
  return if x <= 0 then 0 - x else x;

proc sgn(param x: integral) param do return (x > 0): int - (x < 0): int;
inline proc sgn(x: uint(?)) do return (x > 0): uint(8);
inline proc sgn(x: numeric) do return (x > 0): int(8) - (x < 0): int(8);

// The remainder that has the sign of `y`.
proc mod(param x: integral, param y: integral) param do
  return if x % y != 0 && (x % y < 0) != (y < 0) then x % y + y else x % y;

inline proc mod(x: numeric, y: numeric) {
  if isReal(x) || isReal(y) {
    // Fused with the subtraction, a product that rounds to `x` could leave the wrong sign.
    const multiple = y * floor(x / y);
    return if multiple == x && isFinite(multiple) then 0: multiple.type else x - multiple;
  } else {
    const remainder = x % y;
    return if (remainder != 0) & ((remainder < 0) != (y < 0)) then remainder + y else remainder;
  }
}

inline proc divFloor(x: integral, y: integral) do return (x - mod(x, y)) / y;
inline proc divCeil(x: integral, y: integral) {
  const below = divFloor(x, y);
  return below + (x % y != 0): below.type;
}

inline proc divFloorPos(x: integral, y: integral) do return x / y;
inline proc divCeilPos(x: integral, y: integral) do return x / y + (x % y != 0): (x / y).type;

proc gcd(x: integral, y: integral) {
  var a = abs(x): (x + y).type, b = abs(y): (x + y).type;
  while b != 0 do (a, b) = (b, a % b);
  return a;
}

// Rounded down.
proc log2(param x: integral) param where x > 0 do return if x == 1 then 0 else 1 + log2(x / 2);

inline proc log2(x: integral) {
  __primitive("check", "halt reached - Can't take the log() of a non-positive integer", x > 0);
  return 63 - __primitive("math ctlz", x: int);
}

inline proc logBasePow2(x: integral, exp: integral) do return log2(x) / exp;

// The names of Chapel 1.28

inline proc isfinite(x: real(?)) do return isFinite(x);
inline proc isinf(x: real(?)) do return isInf(x);
inline proc isnan(x: real(?)) do return isNan(x);
inline proc isclose(x: numeric, y: numeric, rtol = 1e-5, atol = 0.0) do
  return isClose(x, y, rtol, atol);
inline proc tgamma(x: real(?)) do return gamma(x);
inline proc lgamma(x: real(?)) do return lnGamma(x);
inline proc ldexp(x: real(?), n: int(32)) do return ldExp(x, n);
inline proc divfloor(x: integral, y: integral) do return divFloor(x, y);
inline proc divceil(x: integral, y: integral) do return divCeil(x, y);
inline proc divfloorpos(x: integral, y: integral) do return divFloorPos(x, y);
inline proc divceilpos(x: integral, y: integral) do return divCeilPos(x, y);
inline proc conjg(z: numeric) do return conj(z);
inline proc carg(z: numeric) do return phase(z);
inline proc cproj(z: numeric) do return riemProj(z);

// Bessel's functions come from the C library, and in a kernel from libdevice.
pragma "codegen for CPU and GPU" private extern "j0" proc c_j0(x: real(64)): real(64);
pragma "codegen for CPU and GPU" private extern "j0f" proc c_j0(x: real(32)): real(32);
pragma "codegen for CPU and GPU" private extern "j1" proc c_j1(x: real(64)): real(64);
pragma "codegen for CPU and GPU" private extern "j1f" proc c_j1(x: real(32)): real(32);
pragma "codegen for CPU and GPU" private extern "y0" proc c_y0(x: real(64)): real(64);
pragma "codegen for CPU and GPU" private extern "y0f" proc c_y0(x: real(32)): real(32);
pragma "codegen for CPU and GPU" private extern "y1" proc c_y1(x: real(64)): real(64);
pragma "codegen for CPU and GPU" private extern "y1f" proc c_y1(x: real(32)): real(32);
pragma "codegen for CPU and GPU"
private extern "jn" proc c_jn(n: int(32), x: real(64)): real(64);
pragma "codegen for CPU and GPU"
private extern "jnf" proc c_jn(n: int(32), x: real(32)): real(32);
pragma "codegen for CPU and GPU"
private extern "yn" proc c_yn(n: int(32), x: real(64)): real(64);
pragma "codegen for CPU and GPU"
private extern "ynf" proc c_yn(n: int(32), x: real(32)): real(32);

inline proc j0(x: real(?)) do return c_j0(x): x.type;
inline proc j1(x: real(?)) do return c_j1(x): x.type;
inline proc y0(x: real(?)) do return c_y0(x): x.type;
inline proc y1(x: real(?)) do return c_y1(x): x.type;
inline proc jn(n: int, x: real(?)) do return c_jn(n: int(32), x): x.type;
inline proc yn(n: int, x: real(?)) do return c_yn(n: int(32), x): x.type;
