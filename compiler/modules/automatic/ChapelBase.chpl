// What the compiler calls to copy, destroy and compute.

param boundsChecking = __primitive("checks");

type chpl_cString = __primitive("pointer type", int(8));
type chpl_address = __primitive("pointer type", void);

inline proc chpl_voidPointer(raw: chpl_address) {
  use CTypes;
  return new c_ptr(void, raw);
}

// The `file:line` of the user's code that is running.
inline proc chpl_site do return __primitive("site");

proc chpl_unsupported(param what...) do __primitive("unsupported", (...what));

inline proc chpl_copy(ref source) do return __primitive("copy parts", source);

inline proc chpl_destroy(ref x) {
  if __primitive("has method", x.type, "deinit") then x.deinit();
  for param i in 0..<__primitive("part count", x.type) by -1 {
    if __primitive("needs destructor", __primitive("part", x, i).type) then
      chpl_destroy(__primitive("part", x, i));
  }
}

// Gives the new array `target` the elements of `source`, which are then not destroyed with it.
proc chpl_takeElements(ref target: [], in source: []) {
  __primitive("array copy", target, source);
  __primitive("array free", __primitive("give up", source));
}

pragma "last resort"
inline operator <=>(ref a, ref b) {
  const first = a;
  a = b;
  b = first;
}

operator ==(a: nothing, b: nothing) param do return true;
operator !=(a: nothing, b: nothing) param do return false;

// Negative, zero or positive, as `a` is below, at or above `b`.
inline proc chpl_compareMixed(a: integral, b: integral): int {
  if isIntType(a.type) && a < 0 then return -1;
  if isIntType(b.type) && b < 0 then return 1;
  return (a: uint > b: uint): int - (a: uint < b: uint): int;
}

inline proc chpl_power(base: real(?w), exponent: real(w)) do
  return __primitive("math powf", base, exponent);

inline proc chpl_power(base: integral, exponent: base.type) {
  if boundsChecking then
    __primitive("check", "halt reached - cannot compute 0 ** {}",
                base != 0 || exponent >= 0, exponent: int);
  return bySquaring(base, exponent);
}

private proc bySquaring(in base, in exponent) {
  if exponent < 0 {
    if base != 1 && base != -1 then return 0: base.type;
    exponent &= 1;
  }
  var result = 1: base.type;
  while exponent > 0 {
    if exponent & 1 then result *= base;
    base *= base;
    exponent >>= 1;
  }
  return result;
}

// A small constant power is a few multiplications.
inline proc chpl_power(base: numeric, param exponent: integral) do return smallPower(base, exponent);
inline proc chpl_power(base: real(?w), param exponent: integral) do return smallPower(base, exponent);

private inline proc smallPower(base, param exponent) {
  if exponent < 0 || exponent > 8 then return chpl_power(base, chpl_opaque(exponent: base.type));
  else if exponent == 0 then return 1: base.type;
  else if exponent == 1 then return base;
  else if exponent % 2 == 1 then return smallPower(base, exponent - 1) * base;
  else {
    const root = smallPower(base, exponent / 2);
    return root * root;
  }
}

// `x`, but not as a param.
inline proc chpl_opaque(x) do return x;

// A procedure as a value: its number among those of its type, or 0 for none.
record _proc {
  param signature: int;
  var number: int;
}

operator :(procedure: _proc(?), type t: string) do return chpl_takeText(chpl_textOf(procedure));
proc chpl_show(text: chpl_address, procedure: _proc(?)) {
  if procedure.number == 0 then return chpl_show(text, "nil");
  chpl_show(text, __primitive("procedure name", procedure));
  chpl_show(text, "()");
}

proc chpl_procType(param signature: int) type do return _proc(signature);
inline proc chpl_calledNothing() {
  __primitive("check", "halt reached - attempt to call a procedure that has no value", false);
  __primitive("unreachable");
}

pragma "last resort"
proc (?).hash() {
  use ChapelHash;
  return chpl_hash(this);
}

// An eligible loop keeps only the first arm of `if chpl_inEligibleLoop() != 0`, which neither
// arm may leave early.
extern "belfry_is_in_eligible_loop" proc chpl_inEligibleLoop(): int;
