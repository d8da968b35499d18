// Mathematical constants, and the few functions that need a `use`.

public use AutoMath;

param pi = 3.14159265358979323846;
param halfPi = pi / 2;
param quarterPi = pi / 4;
param reciprPi = 1 / pi;
param twiceReciprPi = 2 / pi;
param twiceReciprSqrtPi = 1.12837916709551257390;
param e = 2.7182818284590452354;
param log2E = 1.4426950408889634074;
param log10E = 0.43429448190325182765;
param ln2 = 0.69314718055994530942;
param ln10 = 2.30258509299404568402;
param sqrt2 = 1.41421356237309504880;
param reciprSqrt2 = sqrt2 / 2;

proc divFloor(param x: integral, param y: integral) param do
  return if mod(x, y) == x % y then x / y else x / y - 1;
proc divCeil(param x: integral, param y: integral) param do
  return if x % y == 0 then x / y else divFloor(x, y) + 1;

// Never negative, and 0 if either is.
proc lcm(x: integral, y: integral) {
  type t = (x + y).type;
  return if x == 0 || y == 0 then 0: t else abs(x): t / gcd(x, y) * abs(y): t;
}

// The names of Chapel 1.28
param half_pi = halfPi, quarter_pi = quarterPi, recipr_pi = reciprPi;
param twice_recipr_pi = twiceReciprPi, twice_recipr_sqrt_pi = twiceReciprSqrtPi;
param log2_e = log2E, log10_e = log10E, ln_2 = ln2, ln_10 = ln10;
param sqrt_2 = sqrt2, recipr_sqrt_2 = reciprSqrt2;
