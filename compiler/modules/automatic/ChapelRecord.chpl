// The operators that a record has unless it declares its own. They work field by field.

pragma "last resort"
inline operator =(ref target: record, const ref value: target.type) {
  for param i in 0..<__primitive("part count", target.type) do
    __primitive("part", target, i) = __primitive("part", value, i);
}

pragma "last resort"
inline operator ==(a: record, b: a.type) do return chpl_partsEqual(a, b);
pragma "last resort"
inline operator !=(a: record, b: a.type) do return !chpl_partsEqual(a, b);
pragma "last resort"
inline operator <(a: record, b: a.type) do return chpl_partsBefore(a, b, false);
pragma "last resort"
inline operator <=(a: record, b: a.type) do return chpl_partsBefore(a, b, true);
pragma "last resort"
inline operator >(a: record, b: a.type) do return chpl_partsBefore(b, a, false);
pragma "last resort"
inline operator >=(a: record, b: a.type) do return chpl_partsBefore(b, a, true);

// These two serve tuples as well.

inline proc chpl_partsEqual(a, b) {
  var equal = true;
  for param i in 0..<__primitive("part count", a.type) {
    const ref x = __primitive("part", a, i), y = __primitive("part", b, i);
    if isArray(x) then equal &&= && reduce (x == y);
    else if !isNothing(x) then equal &&= x == y;
  }
  return equal;
}

// Whether `a` comes before `b` in dictionary order.
proc chpl_partsBefore(a, b, ifEqual: bool) {
  for param i in 0..<__primitive("part count", a.type) {
    if __primitive("part", a, i) < __primitive("part", b, i) then return true;
    if __primitive("part", a, i) != __primitive("part", b, i) then return false;
  }
  return ifEqual;
}
