// The exponential of a matrix, and its sine and cosine.

private use LinearAlgebraShapes, LinearAlgebraProducts, LinearAlgebraFactors;
private use LinearAlgebraPackage only wide, inexact;

// The norms are always exact.
proc expm(A: [] ?t, param useExactOneNorm = true) throws {
  if A.rank != 2 || A.shape(0) != A.shape(A.rank - 1) then
    throw new LinearAlgebraError("Square Matrix Expected");
  var result: [A.domain] inexact(t);
  if A.rank == 2 then result = exponential(Matrix(chpl_fromZero(A), wide(t))): inexact(t);
  return result;
}

// Padé's approximant of degree 13, for `A` halved until that is exact, then squared as often.
// The norms of powers say how often (Al-Mohy and Higham, 2009).
private proc exponential(in A: []) {
  var (A2, A4, A6) = evenPowers(A);
  const byPowers = max(norm(A4, normType.norm1) ** (1 / 4.0),
                       norm(A6, normType.norm1) ** (1 / 6.0));
  const size = if isFinite(norm(A6)) then byPowers else norm(A, normType.norm1);
  const halvings = if isFinite(size) && size > 4.25 then ceil(log2(size / 4.25)): int else 0;
  if halvings > 0 {
    A *= 0.5 ** halvings;
    (A2, A4, A6) = evenPowers(A);
  }
  var c: [0..13] real = 1;
  for k in 1..13 do c[k] = c[k - 1] * (14 - k) / (k * (27 - k));
  const odd = dot(A, everyOther(c, 1, A2, A4, A6)), even = everyOther(c, 0, A2, A4, A6);
  var X = solve(even.minus(odd), even.plus(odd));
  for 1..halvings do X = dot(X, X);
  return X;
}

private proc evenPowers(A: []) {
  const A2 = dot(A, A), A4 = dot(A2, A2);
  return (A2, A4, dot(A4, A2));
}

// The sum of `c[first + 2 * k]` times the `2 * k`th power.
private proc everyOther(c: [] real, first: int, A2: [], A4: [], A6: []) {
  const high = c[first + 12] * A6 + c[first + 10] * A4 + c[first + 8] * A2;
  const sum = dot(A6, high) + c[first + 6] * A6 + c[first + 4] * A4 + c[first + 2] * A2 +
              c[first] * eye(A2.shape(0));
  return sum;
}

proc sincos(A: [] ?t) throws {
  const turned = 1.0i * Matrix(A, complex), forwards = expm(turned);
  var sine, cosine: [A.domain] inexact(t);
  if isComplexType(inexact(t)) {
    const backwards = expm(dot(turned, -1));
    sine = (-0.5i * (forwards - backwards)): inexact(t);
    cosine = (0.5 * (forwards + backwards)): inexact(t);
  } else {
    sine = forwards.im: inexact(t);
    cosine = forwards.re: inexact(t);
  }
  return (sine, cosine);
}

proc sinm(A: []) throws do return sincos(A)(0);
proc cosm(A: []) throws do return sincos(A)(1);
