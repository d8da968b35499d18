// Enums. The compiler holds a constant as its ordinal, and casts the `param` ones itself.

// A constant of one of these names hides it, so the library does without them.
proc type (enum).size param do return chpl_enumSize(this);
proc type (enum).first param do return chpl_enumAt(this, 0);
proc type (enum).last param do return chpl_enumAt(this, chpl_enumSize(this) - 1);

proc chpl_enumSize(type t) param do return __primitive("enum size", t);
proc chpl_hasValues(type t) param do return __primitive("enum has value", t, chpl_enumSize(t) - 1);
proc chpl_enumAt(type t, param ordinal: int) param do return __primitive("convert", ordinal, t);
inline proc chpl_enumRange(type t) do return chpl_enumAt(t, 0)..chpl_enumAt(t, chpl_enumSize(t) - 1);

// Not documented, but programs use them.
proc chpl__enumToOrder(param x: enum) param do return __primitive("convert", x, int);
inline proc chpl__enumToOrder(x: enum) do return chpl_number(x);
proc chpl__orderToEnum(param order: integral, type t: enum) param
where order >= 0 && order < chpl_enumSize(t) do return chpl_enumAt(t, order: int);
inline proc chpl__orderToEnum(order: integral, type t: enum) do
  return chpl_enumRange(t).orderToIndex(order);

proc chpl_show(text: chpl_address, x: enum) {
  for param i in 0..<chpl_enumSize(x.type) do
    if x == chpl_enumAt(x.type, i) then chpl_show(text, chpl_enumAt(x.type, i): string);
}

proc chpl_parse(s: string, ref value: enum) {
  type t = value.type;
  for param i in 0..<chpl_enumSize(t) {
    param constant = chpl_enumAt(t, i);
    if s == constant: string || s == t: string + "." + constant: string {
      value = constant;
      return true;
    }
  }
  return false;
}

inline operator :(x: enum, type t) where isNumber(t) && __primitive("enum has value", x.type, 0) do
  return valueOf(x): t;

// The constants that come before the first with a value have none.
operator :(x: enum, type t) throws where isNumber(t) && !__primitive("enum has value", x.type, 0) {
  type e = x.type;
  if !chpl_hasValues(e) then
    compilerError("cannot cast abstract enum type '", e: string, "' to ", t: string);
  for param i in 0..<chpl_enumSize(e) do
    if !__primitive("enum has value", e, i) then if x == chpl_enumAt(e, i) then
      throw new IllegalArgumentError("bad cast: enum '" + e: string + "." + x: string +
                                     "' has no integer value");
  return valueOf(x): t;
}

private proc isNumber(type t) param do return isNumericType(t) || isBoolType(t);

private inline proc valueOf(x: enum) {
  var value = 0;
  for param i in 0..<chpl_enumSize(x.type) do
    if __primitive("enum has value", x.type, i) then if x == chpl_enumAt(x.type, i) then
      value = chpl_enumAt(x.type, i): int;
  return value;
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

// The compiler has cast a `param` that is the value of a constant.
operator :(param x: integral, type t: enum) do
  compilerError("enum cast out of bounds: no constant of '", t: string, "' is ", x: string);
proc chpl_enumOrThrow(param x: integral, type t: enum) do return x: t;

// And one that is the bare name of a constant. For an abstract enum, a bad name is an error to catch.
operator :(param s: string, type t: enum) param where chpl_hasValues(t) {
  for param i in 0..<chpl_enumSize(t) do
    if s == t: string + "." + chpl_enumAt(t, i): string then return chpl_enumAt(t, i);
  compilerError("enum cast out of bounds: '", t: string, "' has no constant '", s, "'");
}

private inline proc ordinalOf(x: integral, type t) {
  if !chpl_hasValues(t) then
    compilerError("cannot cast an integer to the abstract enum type '", t: string, "'");
  var ordinal = -1;
  for param i in 0..<chpl_enumSize(t) by -1 do
    if __primitive("enum has value", t, i) then if x == chpl_enumAt(t, i): int then ordinal = i;
  return ordinal;
}
