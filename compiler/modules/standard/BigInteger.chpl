// Integers of any size: the type, with its methods and operators.

public use BigIntegerProcedures;
private use BigIntegerDigits;

enum roundingMode { down = -1, zero = 0, up = 1 }
enum primality { notPrime = 0, maybePrime, isPrime }

class InversionError: Error {
  proc init() do super.init("Inverse does not exist");
}

record bigint: hashable, serializable {
  // A value that fits in an `int` is this, and has no digits. Of any other, this is the sign.
  var _small: int;
  // The absolute value, from the lowest digit up to the highest that is not zero.
  var _digits: __primitive("pointer type", uint);
  var _size: int;

  inline proc init() { }

  inline proc init(const ref x: bigint) {
    init this;
    setTo(this, x);
  }

  inline proc init(x: integral) {
    init this;
    setTo(this, x);
  }

  proc init(x: string, base: int = 0) throws {
    init this;
    parseOrThrow(this, x, base);
  }

  inline proc init=(const ref x: bigint) do this.init(x);
  inline proc init=(x: integral) do this.init(x);

  inline proc deinit() do freeDigits(this);
}

// Setting

inline proc ref bigint.set(const ref x: bigint) do setTo(this, x);
inline proc ref bigint.set(x: integral) do setTo(this, x);

// Rounds towards zero.
proc ref bigint.set(x: real) {
  if !isFinite(x) then halt("a bigint cannot be ", x);
  const power = max((__primitive("reinterpret", x, int) >> 52 & 0x7FF) - 1075, 0);
  this = ldExp(x, -power: int(32)): int;
  this <<= power;
}

proc ref bigint.set(x: string, base: int = 0) {
  if !parse(this, x, base) then halt("Error setting big integer: bad format");
}

inline proc ref bigint.swap(ref x: bigint) {
  _small <=> x._small;
  _digits <=> x._digits;
  _size <=> x._size;
}

inline operator bigint.=(ref lhs: bigint, const ref rhs: bigint) do setTo(lhs, rhs);
inline operator bigint.=(ref lhs: bigint, rhs: integral) do setTo(lhs, rhs);
inline operator bigint.<=>(ref a: bigint, ref b: bigint) do a.swap(b);

// Casts

inline operator :(x: integral, type t: bigint) do return new bigint(x);
inline operator :(x: bool, type t: bigint) do return new bigint(x: int);
operator :(x: string, type t: bigint) throws do return new bigint(x);
operator :(const ref x: bigint, type t: string) do return spell(x, 10);

// What does not fit is cut down to its lowest bits. Only a signed type keeps the sign.
inline operator :(const ref x: bigint, type t: integral) {
  const low = word(x, 0);
  if isUintType(t) then return low: t;
  else return (if isNegative(x) then ~((low - 1): int & max(int)) else low: int & max(int)): t;
}

// Rounds towards zero.
operator :(const ref x: bigint, type t: real(?)) do
  return ldExp(x.sgn() * leadingFraction(x), min(bitLength(x), 2048): int(32)): t;

proc bigint.getD2Exp(): (real, uint(32)) do
  return (sgn() * leadingFraction(this), bitLength(this).safeCast(uint(32)));

inline proc bigint.fitsInto(type t: integral) do return this >= min(t) && this <= max(t);

// Text

private proc parseOrThrow(ref x: bigint, text: string, base: int) throws {
  use OS;
  if !parse(x, text, base) then throw new BadFormatError("Error initializing big integer");
}

proc bigint.getStr(base: int = 10) do return spell(this, base);

// It may be one too many, unless `base` is a power of 2.
proc bigint.sizeInBase(base: int): int {
  if base < 2 || base > 62 then halt("a bigint cannot be written in base ", base);
  if base & (base - 1) == 0 then return max(divCeil(bitLength(this), log2(base)), 1);
  return (bitLength(this) / log2(base: real) * (1 + 1e-15)): int + 1;
}

proc chpl_show(text: chpl_address, const ref x: bigint) {
  if isSmall(x) then chpl_show(text, x._small); else chpl_show(text, spell(x, 10));
}

proc bigint.serialize(writer, ref serializer) throws do writer.write(getStr());

proc ref bigint.deserialize(reader, ref deserializer) throws {
  use IO, IOScan;
  if deserializer.type != defaultDeserializer {
    parseOrThrow(this, reader.read(string), 0);
  } else {
    // Unlike a word, it ends at the comma or the bracket of a list.
    const source = reader.chpl_hold();
    source.skipBlanks();
    var size = (source.peek() == "-".toByte()): int;
    while isLetterOrDigit(source.peek(size)) do size += 1;
    if !parse(this, source.textOf(string, size), 0) then
      source.fail("bigint", reason = ": malformed number");
    source.skip(size);
  }
}

private proc isLetterOrDigit(byte: int) do
  return byte >= 48 && byte <= 57 || byte | 32 >= 97 && byte | 32 <= 122;

// Comparisons

inline proc bigint.sgn(): int do return (_small > 0): int - (_small < 0): int;

inline proc bigint.cmp(const ref x: bigint): int {
  if isSmall(this) && isSmall(x) then return (_small > x._small): int - (_small < x._small): int;
  if isNegative(this) != isNegative(x) then return if isNegative(x) then 1 else -1;
  return compareSizes(this, x) * if isNegative(x) then -1 else 1;
}

inline proc bigint.cmp(x: integral) do return cmp(asBig(x));

proc bigint.cmp(x: real): int {
  if isInf(x) then return if x > 0 then -1 else 1;
  var whole: bigint;
  whole.set(x);
  const order = cmp(whole);
  return if order != 0 then order else (trunc(x) > x): int - (trunc(x) < x): int;
}

proc bigint.cmpabs(const ref x: bigint) do return compareSizes(this, x);
proc bigint.cmpabs(x: integral) do return compareSizes(this, asBig(x));
proc bigint.cmpabs(x: real) do return if isNegative(this) then -cmp(-abs(x)) else cmp(abs(x));

proc bigint.hash(): uint {
  var sum = _small: uint;
  for place in 0..<_size do sum = (sum ^ sum >> 29 ^ digit(this, place)) * 0xBF58476D1CE4E5B9;
  return sum;
}

// Questions of number theory

inline proc bigint.isOdd() do return word(this, 0) & 1 == 1;
inline proc bigint.isEven() do return !isOdd();

proc bigint.isDivisible(const ref div: bigint) do
  return if div == 0 then this == 0 else this % div == 0;
proc bigint.isDivisible(div: integral) do return isDivisible(asBig(div));
inline proc bigint.isDivisibleBy2Pow(exp: integral) do return findNext1(0) >= exp.safeCast(uint);

proc bigint.isCongruent(const ref con: bigint, const ref mod: bigint) do
  return (this - con).isDivisible(mod);
proc bigint.isCongruent(con: integral, mod: integral) do return (this - con).isDivisible(mod);
inline proc bigint.isCongruentBy2Pow(const ref con: bigint, modExp: integral) do
  return (this - con).isDivisibleBy2Pow(modExp);

proc bigint.isPerfectPower() do return computeInt("is power", this) == 1;

proc bigint.isPerfectSquare() {
  var whole: bigint;
  return !isNegative(this) && root(whole, this, 2) != 0;
}

proc bigint.probablyPrime(reps: int) {
  if computeInt("is prime", this, asBig(reps)) == 0 then return primality.notPrime;
  return if wordCount(this) == 1 then primality.isPrime else primality.maybePrime;
}

// Bits, as in two's complement. A count that has no end is `max(uint)`.

proc bigint.popCount(): uint {
  if isNegative(this) then return max(uint);
  var count: uint;
  for place in 0..<wordCount(this) do count += __primitive("math ctpop", word(this, place));
  return count;
}

proc bigint.hammingDistance(const ref x: bigint) do return (this ^ x).popCount();

inline proc bigint.findNext0(startBitIdx: integral) do
  return findBit(this, startBitIdx.safeCast(uint), false);
inline proc bigint.findNext1(startBitIdx: integral) do
  return findBit(this, startBitIdx.safeCast(uint), true);

inline proc bigint.getBit(idx: integral) {
  const place = idx.safeCast(uint);
  return (complementWord(this, (place / 64): int) >> place % 64 & 1): int;
}

inline proc ref bigint.setBit(idx: integral) do if getBit(idx) == 0 then toggleBit(idx);
inline proc ref bigint.clearBit(idx: integral) do if getBit(idx) == 1 then toggleBit(idx);

inline proc ref bigint.toggleBit(idx: integral) {
  const place = idx.safeCast(uint), lower = (place / 64): int;
  if !isNegative(this) && lower < _size - 1 then digit(this, lower) ^= 1: uint << place % 64;
  else this ^= asBig(1) << place;
}

// Operators

private inline proc combined(param op: string, const ref a, const ref b) {
  var result: bigint;
  if op == "/" then div(result, asBig(a), b);
  else if op == "%" then rem(result, asBig(a), b);
  else if op == "<<" then shiftLeft(result, a, b);
  else if op == ">>" then shiftRight(result, a, b);
  else combine(op, result, asBig(a), asBig(b));
  return result;
}

inline operator bigint.+(const ref a: bigint) do return new bigint(a);
inline operator bigint.-(const ref a: bigint) do return 0 - a;
inline operator bigint.~(const ref a: bigint) do return -1 - a;

inline operator bigint.+(const ref a: bigint, const ref b: bigint) do return combined("+", a, b);
inline operator bigint.+(const ref a: bigint, b: integral) do return combined("+", a, b);
inline operator bigint.+(a: integral, const ref b: bigint) do return combined("+", a, b);
inline operator bigint.+=(ref a: bigint, const ref b: bigint) do combine("+", a, a, b);
inline operator bigint.+=(ref a: bigint, b: integral) do combine("+", a, a, asBig(b));

inline operator bigint.-(const ref a: bigint, const ref b: bigint) do return combined("-", a, b);
inline operator bigint.-(const ref a: bigint, b: integral) do return combined("-", a, b);
inline operator bigint.-(a: integral, const ref b: bigint) do return combined("-", a, b);
inline operator bigint.-=(ref a: bigint, const ref b: bigint) do combine("-", a, a, b);
inline operator bigint.-=(ref a: bigint, b: integral) do combine("-", a, a, asBig(b));

inline operator bigint.*(const ref a: bigint, const ref b: bigint) do return combined("*", a, b);
inline operator bigint.*(const ref a: bigint, b: integral) do return combined("*", a, b);
inline operator bigint.*(a: integral, const ref b: bigint) do return combined("*", a, b);
inline operator bigint.*=(ref a: bigint, const ref b: bigint) do combine("*", a, a, b);
inline operator bigint.*=(ref a: bigint, b: integral) do combine("*", a, a, asBig(b));

inline operator bigint./(const ref a: bigint, const ref b: bigint) do return combined("/", a, b);
inline operator bigint./(const ref a: bigint, b: integral) do return combined("/", a, b);
inline operator bigint./(a: integral, const ref b: bigint) do return combined("/", a, b);
inline operator bigint./=(ref a: bigint, const ref b: bigint) do div(a, a, b);
inline operator bigint./=(ref a: bigint, b: integral) do div(a, a, b);

inline operator bigint.%(const ref a: bigint, const ref b: bigint) do return combined("%", a, b);
inline operator bigint.%(const ref a: bigint, b: integral) do return combined("%", a, b);
inline operator bigint.%(a: integral, const ref b: bigint) do return combined("%", a, b);
inline operator bigint.%=(ref a: bigint, const ref b: bigint) do rem(a, a, b);
inline operator bigint.%=(ref a: bigint, b: integral) do rem(a, a, b);

inline operator bigint.**(const ref base: bigint, const ref exp: bigint) do
  return combined("**", base, exp);
inline operator bigint.**(const ref base: bigint, exp: integral) do
  return combined("**", base, exp);
inline operator bigint.**(base: integral, const ref exp: bigint) do
  return combined("**", base, exp);
inline operator bigint.**=(ref base: bigint, const ref exp: bigint) do
  combine("**", base, base, exp);
inline operator bigint.**=(ref base: bigint, exp: integral) do
  combine("**", base, base, asBig(exp));

inline operator bigint.&(const ref a: bigint, const ref b: bigint) do return combined("&", a, b);
inline operator bigint.&(const ref a: bigint, b: integral) do return combined("&", a, b);
inline operator bigint.&(a: integral, const ref b: bigint) do return combined("&", a, b);
inline operator bigint.&=(ref a: bigint, const ref b: bigint) do combine("&", a, a, b);
inline operator bigint.&=(ref a: bigint, b: integral) do combine("&", a, a, asBig(b));

inline operator bigint.|(const ref a: bigint, const ref b: bigint) do return combined("|", a, b);
inline operator bigint.|(const ref a: bigint, b: integral) do return combined("|", a, b);
inline operator bigint.|(a: integral, const ref b: bigint) do return combined("|", a, b);
inline operator bigint.|=(ref a: bigint, const ref b: bigint) do combine("|", a, a, b);
inline operator bigint.|=(ref a: bigint, b: integral) do combine("|", a, a, asBig(b));

inline operator bigint.^(const ref a: bigint, const ref b: bigint) do return combined("^", a, b);
inline operator bigint.^(const ref a: bigint, b: integral) do return combined("^", a, b);
inline operator bigint.^(a: integral, const ref b: bigint) do return combined("^", a, b);
inline operator bigint.^=(ref a: bigint, const ref b: bigint) do combine("^", a, a, b);
inline operator bigint.^=(ref a: bigint, b: integral) do combine("^", a, a, asBig(b));

inline operator bigint.<<(const ref a: bigint, b: integral) do return combined("<<", a, b);
inline operator bigint.<<=(ref a: bigint, b: integral) do shiftLeft(a, a, b);

inline operator bigint.>>(const ref a: bigint, b: integral) do return combined(">>", a, b);
inline operator bigint.>>=(ref a: bigint, b: integral) do shiftRight(a, a, b);

inline operator bigint.==(const ref a: bigint, const ref b: bigint) do return a.cmp(b) == 0;
inline operator bigint.==(const ref a: bigint, b: integral) do return a.cmp(b) == 0;
inline operator bigint.==(a: integral, const ref b: bigint) do return 0 == b.cmp(a);

inline operator bigint.!=(const ref a: bigint, const ref b: bigint) do return a.cmp(b) != 0;
inline operator bigint.!=(const ref a: bigint, b: integral) do return a.cmp(b) != 0;
inline operator bigint.!=(a: integral, const ref b: bigint) do return 0 != b.cmp(a);

inline operator bigint.<(const ref a: bigint, const ref b: bigint) do return a.cmp(b) < 0;
inline operator bigint.<(const ref a: bigint, b: integral) do return a.cmp(b) < 0;
inline operator bigint.<(a: integral, const ref b: bigint) do return 0 < b.cmp(a);

inline operator bigint.<=(const ref a: bigint, const ref b: bigint) do return a.cmp(b) <= 0;
inline operator bigint.<=(const ref a: bigint, b: integral) do return a.cmp(b) <= 0;
inline operator bigint.<=(a: integral, const ref b: bigint) do return 0 <= b.cmp(a);

inline operator bigint.>(const ref a: bigint, const ref b: bigint) do return a.cmp(b) > 0;
inline operator bigint.>(const ref a: bigint, b: integral) do return a.cmp(b) > 0;
inline operator bigint.>(a: integral, const ref b: bigint) do return 0 > b.cmp(a);

inline operator bigint.>=(const ref a: bigint, const ref b: bigint) do return a.cmp(b) >= 0;
inline operator bigint.>=(const ref a: bigint, b: integral) do return a.cmp(b) >= 0;
inline operator bigint.>=(a: integral, const ref b: bigint) do return 0 >= b.cmp(a);
