// Math in a kernel agrees with the host, in both precisions.
use Math;

proc functions(x) do
  return (sin(x), cos(x), tan(x), asin(x), acos(x), atan(x), atan2(x, -x), sinh(x), cosh(x), tanh(x),
          asinh(x), acosh(1 + x), atanh(x), exp(x), exp2(x), expm1(x), log(x), log2(x), log10(x),
          log1p(x), sqrt(x), cbrt(x), erf(x), erfc(x), gamma(x), lnGamma(x), x ** x, x ** 3, abs(-x),
          floor(-x), ceil(x), round(10 * x), trunc(10 * x), (10 * x) % 2, min(x, 0.5), ldExp(x, 2));

proc agreeing(type t, tolerance: real) {
  const X = [0.25: t, 0.75: t];
  var OnGpu: [0..1] functions(X[0]).type;
  on here.gpus[0] {
    const Inputs = X;
    var Results: OnGpu.type;
    @assertOnGpu forall (x, results) in zip(Inputs, Results) do results = functions(x);
    OnGpu = Results;
  }
  var count = 0;
  for (x, results) in zip(X, OnGpu) do
    for (a, b) in zip(functions(x), results) do count += isClose(a, b, tolerance);
  return count;
}
writeln(agreeing(real, 1e-13), " ", agreeing(real(32), 1e-5));

on here.gpus[0] {
  var N = [-7, 9], Whole: [0..1] 7 * int, Kinds: [0..1] 3 * bool;
  @assertOnGpu forall (n, whole, kinds) in zip(N, Whole, Kinds) {
    whole = (n / 2, n % 4, mod(n, 4), abs(n), n ** 3, n >> 1, divCeil(n, 2));
    kinds = (isNan(sqrt(n)), isInf(exp(100.0 * n)), isFinite(1.0 / (n + 7)));
  }
  writeln(Whole);
  writeln(Kinds);
}
