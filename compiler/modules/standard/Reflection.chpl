// Questions about fields, calls and the source, answered at compile time.

// Fields count in the order of their declaration, `type` and `param` ones too. Those that a class
// inherits do not.

proc getNumFields(type t) param {
  if !isClassType(t) && !isRecordType(t) && !isUnionType(t) then
    compilerError(t: string, " is not a class, record, or union type");
  return __primitive("declared field count", t);
}

proc getFieldName(type t, param idx: int) param {
  if idx < 0 || idx >= getNumFields(t) then
    compilerError("'", idx: string, "' is not a valid field number for ", t: string);
  return __primitive("declared field name", t, idx);
}

// -1 if there is none.
proc getFieldIndex(type t, param name: string) param {
  for param idx in 0..<getNumFields(t) do
    if getFieldName(t, idx) == name then return idx;
  return -1;
}

proc hasField(type t, param name: string) param do return getFieldIndex(t, name) >= 0;

private proc kindOf(type t, param name: string) param {
  if !hasField(t, name) then compilerError("field '", name, "' not found in ", t: string);
  return __primitive("declared field kind", t, getFieldIndex(t, name));
}

inline proc getField(const ref obj, param name: string) const ref
where kindOf(obj.type, name) == "value" do
  return __primitive("member", obj, name);
proc getField(const ref obj, param name: string) param where kindOf(obj.type, name) == "param" do
  return __primitive("member", obj, name);
proc getField(const ref obj, param name: string) type where kindOf(obj.type, name) == "type" do
  return __primitive("member", obj, name);

private proc kindAt(type t, param idx: int) param do return kindOf(t, getFieldName(t, idx));

inline proc getField(const ref obj, param idx: int) const ref
where kindAt(obj.type, idx) == "value" do
  return getField(obj, getFieldName(obj.type, idx));
proc getField(const ref obj, param idx: int) param where kindAt(obj.type, idx) == "param" do
  return getField(obj, getFieldName(obj.type, idx));
proc getField(const ref obj, param idx: int) type where kindAt(obj.type, idx) == "type" do
  return getField(obj, getFieldName(obj.type, idx));

inline proc getFieldRef(ref x, param s: string) ref {
  if kindOf(x.type, s) != "value" then
    compilerError("cannot return a reference to '", kindOf(x.type, s), "' field '", s, "'");
  return __primitive("member", x, s);
}

inline proc getFieldRef(ref x, param i: int) ref do return getFieldRef(x, getFieldName(x.type, i));

// The fields of an object can change even where it is held by a constant.
inline proc getFieldRef(x: borrowed, param i: int) ref do
  return __primitive("member", x, getFieldName(x.type, i));

// Whether `t` leaves nothing open about the field.
proc isFieldBound(type t, param name: string) param {
  if kindOf(t, name) != "value" then return __primitive("member", t, name) != ?;
  else if !isGenericType(if isClassType(t) then t: borrowed class else t) then return true;
  else chpl_unsupported("'isFieldBound' for a variable field of a generic type");
}

proc isFieldBound(type t, param idx: int) param do return isFieldBound(t, getFieldName(t, idx));

// Whether some procedure takes such arguments. Its body is not looked at.

proc canResolve(param fname: string) param do return __primitive("call resolves", fname);
proc canResolve(param fname: string, args...) param do
  return __primitive("call resolves", fname, (...args));
proc canResolveMethod(obj, param fname: string) param do
  return __primitive("method resolves", obj, fname);
proc canResolveMethod(obj, param fname: string, args...) param do
  return __primitive("method resolves", obj, fname, (...args));
proc canResolveTypeMethod(type t, param fname: string) param do
  return __primitive("method resolves", t, fname);
proc canResolveTypeMethod(type t, param fname: string, args...) param do
  return __primitive("method resolves", t, fname, (...args));

// Of the call.

proc getLineNumber() param do return __primitive("caller's", "line");
proc getFileName() param do return __primitive("caller's", "file");
proc getRoutineName() param do return __primitive("caller's", "routine");
proc getModuleName() param do return __primitive("caller's", "module");

// The name of Chapel 1.28
proc numFields(type t) param do return getNumFields(t);
