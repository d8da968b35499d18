// Scalar procedures and operators apply to each element; scalar arguments are evaluated once.
var A = [1, 2, 3], B: [1..3] real = [0.5, 1.5, 2.5];
writeln(A + B, "|", -A, "|", 2 ** A, "|", A > 1, "|", A: real / 2, "|", (1..3) * B);
const Sum = B + A;
writeln(Sum.domain, " ", sqrt(A * A), " ", max(A, 2));

var calls = 0;
proc next() { calls += 1; return calls; }
A = A * 10 + next();
A += next();
A[0..1] = next();
writeln(A, " ", calls);

proc affine(x: int, slope = 2, offset = 0) do return slope * x + offset;
writeln(affine(1..3), "|", affine(1, offset = A), "|", affine(affine(A), A));
proc clamp(ref x: int, limit: int) { if x > limit then x = limit; }
clamp(A, 1..3);
writeln(A);
proc flat(point: 2 * int) do return 10 * point(0) + point(1);
const Flat = flat({1..2, 3..4});
writeln(Flat);

record Particle { var mass: real; proc weight() do return 10 * mass; }
var Particles: [1..3] Particle;
forall (particle, b) in zip(Particles, B) do particle.mass = b;
writeln(Particles.weight(), "|", + reduce Particles.mass);

writeln(B[[3, 1, 1]]);
writeln(["a", "b"] + "!");
proc total(X: [] int) do return + reduce X;
writeln(total(A * A));
writeln((A > 1) & (A < 3), "|", !(A > 1));
writeln((A > 1) && (A < 3));
