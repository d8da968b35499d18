// Enums. The compiler holds a constant as its ordinal, and casts the `param` ones itself.

proc type (enum).size param do return __primitive("enum size", this);
proc type (enum).first param do return chpl_enumAt(this, 0);
proc type (enum).last param do return chpl_enumAt(this, this.size - 1);

proc chpl_enumAt(type t, param ordinal: int) param do return __primitive("convert", ordinal, t);
inline proc chpl_enumRange(type t) do return t.first..t.last;

proc chpl_show(text: chpl_address, x: enum) {
  for param i in 0..<x.type.size do
    if x == chpl_enumAt(x.type, i) then chpl_show(text, chpl_enumAt(x.type, i): string);
}

proc chpl_parse(s: string, ref value: enum) {
  type t = value.type;
  for param i in 0..<t.size {
    param constant = chpl_enumAt(t, i);
    if s == constant: string || s == t: string + "." + constant: string {
      value = constant;
      return true;
    }
  }
  return false;
}

inline operator :(x: enum, type t) where isNumericType(t) || isBoolType(t) {
  type e = x.type;
  if !__primitive("enum has value", e, e.size - 1) then
    compilerError("cannot cast abstract enum type '", e: string, "' to ", t: string);
  var value, found = 0;
  for param i in 0..<e.size do
    if __primitive("enum has value", e, i) then if x == chpl_enumAt(e, i) then
      (value, found) = (chpl_enumAt(e, i): int, 1);
  if !__primitive("enum has value", e, 0) then
    __primitive("check", "uncaught IllegalArgumentError: bad cast: this constant of enum '" +
                e: string + "' has no integer value", found == 1);
  return value: t;
}

inline operator :(x: integral, type t: enum) {
  const ordinal = ordinalOf(x, t);
  __primitive("check", "uncaught IllegalArgumentError: bad cast from int '{}' to enum '" +
              t: string + "'", ordinal >= 0, x: int);
  return __primitive("convert", ordinal, t);
}

// The same where something may catch the error. The other one works in kernels too.
proc chpl_enumOrThrow(x: integral, type t: enum) throws {
  const ordinal = ordinalOf(x, t);
  if ordinal < 0 then
    throw new IllegalArgumentError("bad cast from int '" + x: string + "' to enum '" + t: string + "'");
  return __primitive("convert", ordinal, t);
}

private inline proc ordinalOf(x: integral, type t) {
  if !__primitive("enum has value", t, t.size - 1) then
    compilerError("cannot cast an integer to the abstract enum type '", t: string, "'");
  var ordinal = -1;
  for param i in 0..<t.size by -1 do
    if __primitive("enum has value", t, i) then if x == chpl_enumAt(t, i): int then ordinal = i;
  return ordinal;
}
