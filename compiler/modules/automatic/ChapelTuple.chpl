// Tuples. The compiler builds and indexes them.

proc _tuple.size param do return __primitive("part count", this.type);
proc type _tuple.size param do return __primitive("part count", this);
inline proc _tuple.indices do return 0..<this.size;

inline operator =(ref target: _tuple, value: _tuple) where target.size == value.size {
  for param i in 0..<target.size do target(i) = value(i);
}

inline operator :(x: _tuple, type t: _tuple) where x.size == t.size {
  var cast: t;
  for param i in 0..<t.size do cast(i) = x(i): t(i);
  return cast;
}

inline operator ==(a: _tuple, b: _tuple) where a.size == b.size do return chpl_partsEqual(a, b);
inline operator !=(a: _tuple, b: _tuple) where a.size == b.size do return !chpl_partsEqual(a, b);
operator ==(a: _tuple, b: _tuple) param where a.size != b.size do return false;
operator !=(a: _tuple, b: _tuple) param where a.size != b.size do return true;
inline operator <(a: _tuple, b: _tuple) where a.size == b.size do
  return chpl_partsBefore(a, b, false);
inline operator <=(a: _tuple, b: _tuple) where a.size == b.size do
  return chpl_partsBefore(a, b, true);
inline operator >(a: _tuple, b: _tuple) where a.size == b.size do
  return chpl_partsBefore(b, a, false);
inline operator >=(a: _tuple, b: _tuple) where a.size == b.size do
  return chpl_partsBefore(b, a, true);

inline operator +(a, b) where pairsUp(a.type, b.type) do return each("+", a, b);
inline operator -(a, b) where pairsUp(a.type, b.type) do return each("-", a, b);
inline operator *(a, b) where pairsUp(a.type, b.type) do return each("*", a, b);
inline operator /(a, b) where pairsUp(a.type, b.type) do return each("/", a, b);
inline operator %(a, b) where pairsUp(a.type, b.type) do return each("%", a, b);
inline operator **(a, b) where pairsUp(a.type, b.type) do return each("**", a, b);
inline operator &(a, b) where pairsUp(a.type, b.type) do return each("&", a, b);
inline operator |(a, b) where pairsUp(a.type, b.type) do return each("|", a, b);
inline operator ^(a, b) where pairsUp(a.type, b.type) do return each("^", a, b);
inline operator <<(a, b) where pairsUp(a.type, b.type) do return each("<<", widened(a, b), b);
inline operator >>(a, b) where pairsUp(a.type, b.type) do return each(">>", widened(a, b), b);
inline operator +(a: _tuple) do return a;
inline operator -(a: _tuple) do return each("negate", a, a);
inline operator ~(a: _tuple) do return each("~", a, a);
inline operator !(a: _tuple) do return each("!", a, a);

// Two tuples of one size, or a tuple and a number.
private proc pairsUp(type a, type b) param {
  if isTupleType(a) && isTupleType(b) then return a.size == b.size;
  else return isTupleType(a) && isNumericType(b) || isNumericType(a) && isTupleType(b);
}

// The tuple of `op` applied to the components from `first` on.
private inline proc each(param op: string, a, b, param first = 0) {
  param size = if isTuple(a) then a.size else b.size;
  if first == size - 1 then return (apply(op, side(a, first), side(b, first)),);
  else return (apply(op, side(a, first), side(b, first)), (...each(op, a, b, first + 1)));
}

// A number that is shifted by a tuple has the type of its components, if it fits that.
private inline proc widened(x, amounts) do
  return if !isTuple(x) && isCoercible(x.type, amounts(0).type) then x: amounts(0).type else x;

private inline proc side(x, param i: int) do return if isTuple(x) then x(i) else x;

private inline proc apply(param op: string, a, b) {
  select op {
    when "+" do return a + b;
    when "-" do return a - b;
    when "*" do return a * b;
    when "/" do return a / b;
    when "%" do return a % b;
    when "**" do return a ** b;
    when "&" do return a & b;
    when "|" do return a | b;
    when "^" do return a ^ b;
    when "<<" do return a << b;
    when ">>" do return a >> b;
    when "negate" do return -a;
    when "~" do return ~a;
    when "!" do return !a;
  }
}

proc chpl_show(text: chpl_address, x: _tuple) throws {
  for param i in 0..<x.size {
    chpl_show(text, if i == 0 then "(" else ", ");
    chpl_show(text, x(i));
  }
  chpl_show(text, if x.size == 1 then ",)" else ")");
}
