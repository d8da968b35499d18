// How a `bigint` keeps its digits, and lends them to the package `runtime/packages/bigint`.

use ChapelParcel;
use BigInteger only bigint;

// The package's `Number`. It has the fields of a `bigint`, but all of it is on this node.
private record number {
  var small: int;
  var digits: parcel(uint);
  var isLent: bool;

  inline proc deinit() {
    var null: digits.data.type;
    if isLent then digits.data = null;
  }
}

private extern proc chpl_bigint_compute(const ref operation: parcel(uint(8)), const ref a: number,
                                        const ref b: number, const ref c: number, ref first: number,
                                        ref second: number, ref failure: parcel(uint(8)));
private extern proc chpl_bigint_parse(const ref text: parcel(uint(8)), base: int,
                                      ref parsed: number): bool;
private extern proc chpl_bigint_spell(const ref x: number, base: int,
                                      ref text: parcel(uint(8))): bool;

private inline proc address(const ref x: bigint) do
  return __primitive("convert", x._digits, chpl_cString);

inline proc isSmall(const ref x: bigint) do return x._size == 0;
inline proc isNegative(const ref x: bigint) do return x._small < 0;
inline proc digit(const ref x: bigint, place: int) ref do
  return __primitive("dereference", x._digits, place);

inline proc asBig(const ref x: bigint) const ref do return x;
inline proc asBig(x: integral) do return new bigint(x);

inline proc freeDigits(const ref x: bigint) {
  if !isSmall(x) then chpl_freeBytes(address(x));
}

inline proc setSmall(ref x: bigint, value: int) {
  if !isSmall(x) then resize(x, 0);
  x._small = value;
}

private proc resize(ref x: bigint, size: int) {
  var memory: chpl_cString;
  if size > 0 then memory = chpl_resizeBytes(address(x), 8 * size); else freeDigits(x);
  (x._digits, x._size) = (__primitive("convert", memory, x._digits.type), size);
}

private proc setDigits(ref x: bigint, small: int, digits: chpl_cString, size: int) {
  if size != x._size then resize(x, size);
  if size > 0 then chpl_moveBytes(address(x), digits, 8 * size);
  x._small = small;
}

inline proc setTo(ref x: bigint, const ref value: bigint) {
  if isSmall(value) then setSmall(x, value._small);
  else setDigits(x, value._small, address(value), value._size);
}

inline proc setTo(ref x: bigint, value: integral) {
  if value.type != uint || value: int >= 0 {
    setSmall(x, value: int);
  } else {
    resize(x, 1);
    x._small = 1;
    digit(x, 0) = value: uint;
  }
}

private inline proc setTo(ref x: bigint, const ref value: number) do
  setDigits(x, value.small, value.digits.address, value.digits.size);

private proc lend(const ref x: bigint) {
  var lent = new number(x._small);
  if isSmall(x) then return lent;
  lent.isLent = __primitive("node of", address(x)) == __primitive("node");
  if lent.isLent {
    (lent.digits.data, lent.digits.size) = (x._digits, x._size);
  } else {
    lent.digits = new parcel(uint, x._size);
    chpl_moveBytes(lent.digits.address, address(x), 8 * x._size);
  }
  return lent;
}

// The package's `compute` lists the operations. A result may be an operand too.
proc computeTwo(operation: string, ref first: bigint, ref second: bigint, const ref a: bigint,
                const ref b = new bigint(), const ref c = new bigint()) {
  var name, failure: parcel(uint(8)), results: 2 * number;
  const null = name.data;
  (name.data, name.size) = (__primitive("convert", operation._data, null.type), operation._size);
  chpl_bigint_compute(name, lend(a), lend(b), lend(c), results(0), results(1), failure);
  name.data = null;
  if failure.size > 0 then halt(failure.toString());
  setTo(second, results(1));
  setTo(first, results(0));
}

proc compute(operation: string, ref result: bigint, const ref a: bigint,
             const ref b = new bigint(), const ref c = new bigint()) {
  var unused: bigint;
  computeTwo(operation, result, unused, a, b, c);
}

// For an operation whose result is an `int`.
proc computeInt(operation: string, const ref a: bigint, const ref b = new bigint()) {
  var result: bigint;
  compute(operation, result, a, b);
  return result._small;
}

// Says whether `text` spells a number.
proc parse(ref x: bigint, text: string, base: int) {
  var parsed: number;
  const isValid = chpl_bigint_parse(new parcel(text), base, parsed);
  if isValid then setTo(x, parsed);
  return isValid;
}

proc spell(const ref x: bigint, base: int) {
  if isSmall(x) && base == 10 then return x._small: string;
  var text: parcel(uint(8));
  if !chpl_bigint_spell(lend(x), base, text) then halt("a bigint cannot be written in base ", base);
  return text.toString();
}

// The absolute value, whether the number is small or not

inline proc wordCount(const ref x: bigint) do return max(x._size, 1);

inline proc word(const ref x: bigint, place: int): uint {
  if place >= wordCount(x) then return 0;
  if !isSmall(x) then return digit(x, place);
  return if isNegative(x) then 0 - x._small: uint else x._small: uint;
}

proc bitLength(const ref x: bigint) do
  return 64 * wordCount(x) - __primitive("math ctlz", word(x, wordCount(x) - 1)): int;

// Negative, zero or positive, as `abs(a)` is below, at or above `abs(b)`.
proc compareSizes(const ref a: bigint, const ref b: bigint): int {
  if wordCount(a) != wordCount(b) then return sgn(wordCount(a) - wordCount(b));
  for place in 0..<wordCount(a) by -1 do
    if word(a, place) != word(b, place) then
      return if word(a, place) > word(b, place) then 1 else -1;
  return 0;
}

// The leading 53 bits, as a fraction from a half up to 1.
proc leadingFraction(const ref x: bigint) {
  const top = wordCount(x) - 1, gap = 64 * wordCount(x) - bitLength(x);
  if gap == 64 then return 0.0;
  var leading = word(x, top) << gap;
  if gap > 0 && top > 0 then leading |= word(x, top - 1) >> (64 - gap);
  return (leading >> 11): real / (1 << 53);
}

// Two's complement, which goes on for ever

proc complementWord(const ref x: bigint, place: int) {
  if !isNegative(x) then return word(x, place);
  for lower in 0..<min(place, wordCount(x)) do
    if word(x, lower) != 0 then return ~word(x, place);
  return 0 - word(x, place);
}

// The first place from `start` on whose bit is `wanted`, or else `max(uint)`.
proc findBit(const ref x: bigint, start: uint, wanted: bool): uint {
  const first = (start / 64): int;
  for place in first..max(first, wordCount(x)) {
    var matches = if wanted then complementWord(x, place) else ~complementWord(x, place);
    if place == first then matches &= max(uint) << start % 64;
    if matches != 0 then return 64 * place: uint + __primitive("math cttz", matches);
  }
  return max(uint);
}

// Arithmetic, which needs the package only for what does not fit in an `int`

// Says whether it could work out `a op b`.
private inline proc combineSmall(param op: string, a: int, b: int, ref result: int) {
  select op {
    when "+" {
      result = (a: uint + b: uint): int;
      return (a ^ result) & (b ^ result) >= 0;
    }
    when "-" {
      result = (a: uint - b: uint): int;
      return (a ^ b) & (a ^ result) >= 0;
    }
    when "*" {
      result = (a: uint * b: uint): int;
      return abs(a: real * b: real) < 9.2e18;
    }
    when "**" {
      if b < 0 || b > 62 || abs(a: real) ** b >= 9.2e18 then return false;
      result = 1;
      for 1..b do result *= a;
    }
    when "<<" {
      if b > 62 then return false;
      result = (a: uint << b): int;
      return result >> b == a;
    }
    when ">>" do result = a >> min(b, 63);
    when "&" do result = a & b;
    when "|" do result = a | b;
    when "^" do result = a ^ b;
  }
  return true;
}

// A shift is by a count that is not negative.
inline proc combine(param op: string, ref result: bigint, const ref a: bigint,
                    const ref b: bigint) {
  var small: int;
  if isSmall(a) && isSmall(b) && combineSmall(op, a._small, b._small, small) then
    setSmall(result, small);
  else compute(op, result, a, b);
}

// `direction` is -1 to round down, 0 to round towards zero, and 1 to round up.
proc divide(ref quotient: bigint, ref remainder: bigint, const ref a: bigint, const ref b: bigint,
            param direction: int) {
  var whole, rest: bigint;
  if isSmall(a) && isSmall(b) && b._small != 0 && a._small != min(int) then
    (whole._small, rest._small) = (a._small / b._small, a._small % b._small);
  else computeTwo("divide", whole, rest, a, b);
  if direction != 0 && rest.sgn() * b.sgn() == direction {
    whole += direction;
    if direction > 0 then rest -= b; else rest += b;
  }
  remainder.swap(rest);
  quotient.swap(whole);
}
