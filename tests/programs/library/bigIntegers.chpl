// BigInteger, on both sides of the largest `int`.
use BigInteger, IO, Map;

const a = 3: bigint ** 100, b = -(new bigint("ffffffffffffffffff", 16));
var x, y, z, rest: bigint;

writeln((a + b, a - 1, 7 - a, a * b, a / b, a % b, -a, ~b));
writeln((a & b, a | b, a ^ b, b << 70, b >> 70, a >> -1));
for edge in (max(int), min(int)) {
  const e: bigint = edge;
  writeln((e + 1, e - 1, e * 2, -e, e / -1, e << 1, (e + 1).fitsInto(int), e + max(uint)));
}
writeln((a > b, 0 < b, a == a + 0, a.cmp(1e47), b.cmpabs(5), b.sgn()));
writeln((a: uint, b: int, a: real, b.getStr(36), a.sizeInBase(2), "0x1F": bigint, a.getD2Exp()));

for param rounding in roundingMode.down..roundingMode.up {
  divRem(x, y, a, b, rounding);
  div2Exp(z, b, 8, rounding);
  writeln((x, y, z));
}

gcd(x, 240: bigint, 46: bigint, y, z);
writeln((x, y, z));
invert(x, b, a + 2);
powMod(y, b, a, a + 2);
lcm(z, b, 10);
writeln((x, y, z));
rootRem(x, y, b, 3);
sqrt(z, a);
writeln((x, y, z, a.isPerfectSquare(), b.isPerfectPower(), removeFactor(rest, a * 2, 9: bigint)));
fac(x, 30);
bin(y, 100, 50);
nextPrime(z, 1: bigint << 64);
writeln((x, y, z, z.probablyPrime(30), (z + 2).probablyPrime(30), jacobi(2: bigint, z)));
fib(x, 200);
lucNum2(y, z, 100);
writeln((x, y, z));

x = b;
x.toggleBit(200);
writeln((x, b.getBit(64), b.findNext1(1), a.findNext0(0), a.popCount()));

const numbers = [i in 1..25] i: bigint;
writeln((* reduce numbers, + reduce (numbers ** 20)));
var counts: map(bigint, int);
for key in (a, b, a * 3 / 3) do counts[key] += 1;
writef("%? %i\n", b, counts[a]);
writeln(openStringReader("(-12345678901234567890123, 4)").read(2 * bigint));

try { x = new bigint("12a"); } catch e { writeln(e); }
try { invert(x, a, 3: bigint); } catch e { writeln(e); }
