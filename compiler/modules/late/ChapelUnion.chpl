// Unions. Each field has room of its own, and holds its default value unless it is the active one.

// The compiler adds this field to each union.
record chpl_unionTag { var chpl_active = -1; }

private proc fieldCount(type t) param do return __primitive("part count", t) - 1;

inline proc chpl_unionField(const ref u, param i: int) const ref {
  if u.chpl_active != i then wrongField(u, i);
  return __primitive("part", u, i);
}

inline proc chpl_unionField(ref u, param i: int) ref {
  if u.chpl_active != i {
    for param other in 0..<fieldCount(u.type) do
      if u.chpl_active == other {
        var fresh: __primitive("part", u, other).type;
        __primitive("part", u, other) = fresh;
      }
    u.chpl_active = i;
  }
  return __primitive("part", u, i);
}

private inline proc wrongField(const ref u, param i: int) {
  param start = "halt reached - illegal union access: attempted to access field '" +
                __primitive("field name", u.type, i) + "' but ";
  for param other in 0..<fieldCount(u.type) do
    __primitive("check", start + "'" + __primitive("field name", u.type, other) +
                "' is currently active", u.chpl_active != other);
  __primitive("check", start + "no field is currently active", false);
}

proc (record).getActiveIndex() where isUnion(this) do return this.chpl_active;

// Calls the one of `visitors` that stands in the place of the active field.
proc (record).visit(visitors...) where isUnion(this) {
  if visitors.size != fieldCount(this.type) then
    compilerError("'visit' needs a procedure for each field of the union");
  for param i in 0..<visitors.size do
    if this.chpl_active == i then visitors(i)(__primitive("part", this, i));
}
