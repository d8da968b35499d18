// The procedures of `BigInteger`, which put what they work out in `result`. That may be an operand.

use BigIntegerDigits;
use BigInteger only bigint, InversionError, roundingMode;

// Sums and products

inline proc add(ref result: bigint, const ref x: bigint, const ref y: bigint) do
  combine("+", result, x, y);
inline proc add(ref result: bigint, const ref x: bigint, y: integral) do add(result, x, asBig(y));

inline proc sub(ref result: bigint, const ref x: bigint, const ref y: bigint) do
  combine("-", result, x, y);
inline proc sub(ref result: bigint, const ref x: bigint, y: integral) do sub(result, x, asBig(y));
inline proc sub(ref result: bigint, x: integral, const ref y: bigint) do sub(result, asBig(x), y);

inline proc mul(ref result: bigint, const ref x: bigint, const ref y: bigint) do
  combine("*", result, x, y);
inline proc mul(ref result: bigint, const ref x: bigint, y: integral) do mul(result, x, asBig(y));

proc addMul(ref result: bigint, const ref x: bigint, const ref y: bigint) do result += x * y;
proc addMul(ref result: bigint, const ref x: bigint, y: integral) do result += x * y;
proc subMul(ref result: bigint, const ref x: bigint, const ref y: bigint) do result -= x * y;
proc subMul(ref result: bigint, const ref x: bigint, y: integral) do result -= x * y;

proc neg(ref result: bigint, const ref x: bigint) do sub(result, 0, x);

proc abs(ref result: bigint, const ref x: bigint) {
  if isNegative(x) then neg(result, x); else result = x;
}

// Division

inline proc divRem(ref result: bigint, ref remain: bigint, const ref numer: bigint,
                   const ref denom: bigint, param rounding = roundingMode.zero) {
  __primitive("check", "halt reached - Attempt to divide by zero", denom._small != 0);
  divide(result, remain, numer, denom, rounding: int);
}

inline proc divRem(ref result: bigint, ref remain: bigint, const ref numer: bigint,
                   denom: integral, param rounding = roundingMode.zero) do
  divRem(result, remain, numer, asBig(denom), rounding);

inline proc div(ref result: bigint, const ref numer: bigint, const ref denom: bigint,
                param rounding = roundingMode.zero) {
  var unused: bigint;
  divRem(result, unused, numer, denom, rounding);
}

inline proc div(ref result: bigint, const ref numer: bigint, denom: integral,
                param rounding = roundingMode.zero) do
  div(result, numer, asBig(denom), rounding);

inline proc rem(ref result: bigint, const ref numer: bigint, const ref denom: bigint,
                param rounding = roundingMode.zero) {
  var unused: bigint;
  divRem(unused, result, numer, denom, rounding);
}

inline proc rem(ref result: bigint, const ref numer: bigint, denom: integral,
                param rounding = roundingMode.zero) do
  rem(result, numer, asBig(denom), rounding);

inline proc divExact(ref result: bigint, const ref numer: bigint, const ref denom: bigint) do
  div(result, numer, denom);
inline proc divExact(ref result: bigint, const ref numer: bigint, denom: integral) do
  div(result, numer, denom);

inline proc mod(ref result: bigint, const ref x: bigint, const ref y: bigint) do
  rem(result, x, y, roundingMode.down);

inline proc mod(ref result: bigint, const ref x: bigint, y: integral): int {
  mod(result, x, asBig(y));
  return if isSmall(result) then result._small else word(result, 0).safeCast(int);
}

// Bits

inline proc and(ref result: bigint, const ref x: bigint, const ref y: bigint) do
  combine("&", result, x, y);
inline proc or(ref result: bigint, const ref x: bigint, const ref y: bigint) do
  combine("|", result, x, y);
inline proc xor(ref result: bigint, const ref x: bigint, const ref y: bigint) do
  combine("^", result, x, y);
proc com(ref result: bigint, const ref x: bigint) do sub(result, -1, x);

inline proc shiftLeft(ref result: bigint, const ref x: bigint, n: integral) {
  if n >= 0 then combine("<<", result, x, asBig(n)); else compute(">>", result, x, -asBig(n));
}

inline proc shiftRight(ref result: bigint, const ref x: bigint, n: integral) {
  if n >= 0 then combine(">>", result, x, asBig(n)); else compute("<<", result, x, -asBig(n));
}

// Of a count that must not be negative.
private inline proc natural(n: integral) do return asBig(n.safeCast(uint));

inline proc mul2Exp(ref result: bigint, const ref x: bigint, exp: integral) do
  shiftLeft(result, x, exp.safeCast(uint));

inline proc div2Exp(ref result: bigint, const ref numer: bigint, exp: integral,
                    param rounding = roundingMode.zero) {
  const isUp = rounding == roundingMode.up || rounding == roundingMode.zero && isNegative(numer);
  const carry = isUp && !numer.isDivisibleBy2Pow(exp);
  shiftRight(result, numer, exp.safeCast(uint));
  if carry then result += 1;
}

inline proc rem2Exp(ref result: bigint, const ref numer: bigint, exp: integral,
                    param rounding = roundingMode.zero) {
  var quotient: bigint;
  div2Exp(quotient, numer, exp, rounding);
  sub(result, numer, quotient << exp);
}

// Powers and roots

proc pow(ref result: bigint, const ref base: bigint, exp: integral) do
  combine("**", result, base, asBig(exp));
proc pow(ref result: bigint, base: integral, exp: integral) do pow(result, asBig(base), exp);

proc powMod(ref result: bigint, const ref base: bigint, const ref exp: bigint,
            const ref mod: bigint) do
  compute("power modulo", result, base, exp, mod);
proc powMod(ref result: bigint, const ref base: bigint, exp: integral, const ref mod: bigint) do
  compute("power modulo", result, base, asBig(exp), mod);

inline proc rootRem(ref result: bigint, ref remain: bigint, const ref x: bigint, n: integral) do
  computeTwo("root", result, remain, x, natural(n));

// Returns 1 if the root is exact, and otherwise 0.
inline proc root(ref result: bigint, const ref x: bigint, n: integral) {
  var remain: bigint;
  rootRem(result, remain, x, n);
  return (remain == 0): int;
}

proc sqrt(ref result: bigint, const ref x: bigint) do compute("root", result, x, asBig(2));
proc sqrtRem(ref result: bigint, ref remain: bigint, const ref x: bigint) do
  rootRem(result, remain, x, 2);

// Divisors

proc gcd(ref result: bigint, const ref a: bigint, const ref b: bigint) do
  compute("gcd", result, a, b);
proc gcd(ref result: bigint, const ref a: bigint, b: integral) do gcd(result, a, asBig(b));

// So that `a * s + b * t == result`.
proc gcd(ref result: bigint, const ref a: bigint, const ref b: bigint, ref s: bigint,
         ref t: bigint) {
  var divisor, cofactor: bigint;
  computeTwo("gcd and cofactor", divisor, cofactor, a, b);
  if b == 0 then t = 0; else div(t, divisor - a * cofactor, b);
  s.swap(cofactor);
  result.swap(divisor);
}

proc lcm(ref result: bigint, const ref a: bigint, const ref b: bigint) {
  var divisor: bigint;
  gcd(divisor, a, b);
  if divisor == 0 then result = 0; else abs(result, a / divisor * b);
}

proc lcm(ref result: bigint, const ref a: bigint, b: integral) do lcm(result, a, asBig(b));

proc invert(ref result: bigint, const ref x: bigint, const ref y: bigint) throws {
  var inverse: bigint;
  compute("inverse", inverse, x, y);
  if isNegative(inverse) then throw new InversionError();
  result.swap(inverse);
}

// Returns how many it removed.
proc removeFactor(ref result: bigint, const ref x: bigint, const ref fac: bigint): uint {
  var count: bigint;
  if fac == 0 then result = 0; else computeTwo("remove factor", result, count, x, fac);
  return count: uint;
}

proc nextPrime(ref result: bigint, const ref x: bigint) do compute("next prime", result, x);

// Kronecker's symbol agrees with the other two wherever they are defined.
proc jacobi(const ref a: bigint, const ref b: bigint) do return kronecker(a, b);
proc legendre(const ref a: bigint, const ref p: bigint) do return kronecker(a, p);
proc kronecker(const ref a: bigint, const ref b: bigint) do return computeInt("kronecker", a, b);
proc kronecker(const ref a: bigint, b: integral) do return kronecker(a, asBig(b));
proc kronecker(a: integral, const ref b: bigint) do return kronecker(asBig(a), b);

// Sequences

inline proc fac(ref result: bigint, a: integral) do compute("factorial", result, natural(a));

inline proc bin(ref result: bigint, const ref n: bigint, k: integral) do
  compute("binomial", result, n, natural(k));
inline proc bin(ref result: bigint, n: integral, k: integral) do bin(result, asBig(n), k);

inline proc fib(ref result: bigint, n: integral) do compute("fibonacci", result, natural(n));
inline proc fib2(ref result: bigint, ref fnsub1: bigint, n: integral) do
  computeTwo("fibonacci", result, fnsub1, natural(n));

inline proc lucNum(ref result: bigint, n: integral) {
  var unused: bigint;
  lucNum2(result, unused, n);
}

inline proc lucNum2(ref result: bigint, ref fnsub1: bigint, n: integral) {
  var last, before: bigint;
  fib2(last, before, n);
  sub(fnsub1, last * 2, before);
  add(result, last, before * 2);
}
