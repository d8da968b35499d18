// Classes: the life of an object, and who ends it.

private extern proc belfry_object_new(site: chpl_cString, size: int): chpl_address;
private extern proc belfry_object_free(memory: chpl_address);
private extern proc belfry_sublocale(): int;

// What every object starts with.
record chpl_objectHeader {
  var classId: int(32);
  var sublocale: int(32);
  // How many `shared` values point to it, besides the first, plus 2**32 for each `weak` one. The
  // former count is -1 while the object ends, and -2 if only its memory is left.
  var sharers: atomic int;
}

proc chpl_objectHeaderType() type do return chpl_objectHeader;

class RootClass {
  inline proc postinit() { }
}

private inline proc header(object: borrowed RootClass) ref do
  return __primitive("part", __primitive("object", object), 0);

inline proc chpl_sharersOf(object: borrowed RootClass) ref do return header(object).sharers;

proc chpl_allocateObject(size: int) {
  const memory = belfry_object_new(chpl_site, size);
  header(__primitive("borrow", memory, borrowed RootClass)).sublocale = belfry_sublocale(): int(32);
  return memory;
}

inline proc chpl_setClass(object) do header(object).classId = __primitive("class id", object.type);
inline proc chpl_hasClass(object, type t) do
  return header(object).classId == __primitive("class id", t);

// The receiver of an override. With a test of its own, its fields can be read ahead of the dispatch.
inline proc chpl_asClass(object, type t) {
  const nowhere: chpl_address;
  const address = __primitive("select", chpl_hasClass(object, t), object: chpl_address, nowhere);
  return __primitive("borrow", address, t);
}

inline proc chpl_localeOf(object: borrowed RootClass?) do
  return if object == nil then chpl_hostLocale()
         else new locale(__primitive("node of", object: chpl_address), header(object!).sublocale);

pragma "dispatch"
proc chpl_isA(object: borrowed class, type t) do return chpl_opaque(object.type <= t: borrowed);
pragma "dispatch"
proc chpl_className(object: borrowed class) do return chpl_opaque(__primitive("object", object).type: string);

pragma "needs object"
inline proc chpl_unwrap(object, type t) {
  if boundsChecking then __primitive("check", "halt reached - argument to ! is nil", object != nil);
  return __primitive("borrow", object, t);
}

// A cast that only the object can answer.
proc chpl_downcast(object, type t: class?): t {
  if object && chpl_isA(object!, t: class) then return __primitive("downcast", object, t);
  return nil;
}

proc chpl_downcast(object, type t: class): t throws {
  if !object then throw new NilClassError();
  if !chpl_isA(object!, t) then throw new ClassCastError();
  return __primitive("downcast", object, t);
}

// The end of an object.

inline proc chpl_delete(object: unmanaged class?) {
  if object then deleteObject(object!: borrowed);
}

inline proc chpl_delete(objects: []) do for object in objects do delete object;

pragma "last resort"
proc chpl_delete(x) do compilerError("'delete' is only allowed on unmanaged classes, not on '", x.type: string, "'");

pragma "dispatch"
private proc deleteObject(object: borrowed class) {
  finish(object);
  belfry_object_free(object: chpl_address);
}

private inline proc finish(object) {
  if __primitive("has method", object.type, "deinit") then object.deinit();
  ref fields = __primitive("object", object);
  for param i in 1..<__primitive("part count", fields.type) by -1 {
    if __primitive("needs destructor", __primitive("part", fields, i).type) then
      chpl_destroy(__primitive("part", fields, i));
  }
  if object.type != borrowed RootClass then finish(object.super);
}

// `owned` and `shared`.

// The object of `x`, which is left nil.
private inline proc taken(ref x, type t) {
  const object = x: chpl_address;
  __primitive("store", x, __primitive("zero", x.type));
  return __primitive("borrow", object, t);
}

private inline proc managed(object, type manager) do
  return __primitive("borrow", object, object.type: manager);

inline proc chpl_copy(ref source: owned) do return taken(source, source.type);

inline proc chpl_copy(ref source: shared) {
  if source then header(source!).sharers.add(1);
  return __primitive("borrow", source, source.type);
}

inline proc chpl_destroy(ref x: owned) {
  if x then deleteObject(x!);
}

inline proc chpl_destroy(ref x: shared) {
  if x && header(x!).sharers.fetchSub(1): int(32) == 0 then deleteShared(x!);
}

// If `weak` pointers are left, the last of those frees the memory.
pragma "rare"
private proc deleteShared(object: borrowed class) {
  finishShared(object);
  if header(object).sharers.read() == -1 || header(object).sharers.fetchSub(1) == -1 then
    belfry_object_free(object: chpl_address);
}

pragma "dispatch"
private proc finishShared(object: borrowed class) do finish(object);

inline operator =(ref target: owned, in value: target.type) do target <=> value;
inline operator =(ref target: shared, in value: target.type) do target <=> value;

inline operator <=>(ref a: class?, ref b: a.type) do swapObjects(a, b);
inline operator <=>(ref a: class, ref b: a.type) do swapObjects(a, b);

private inline proc swapObjects(ref a, ref b) {
  const first = a: chpl_address;
  __primitive("store", a, __primitive("borrow", b, a.type));
  __primitive("store", b, __primitive("borrow", first, a.type));
}

inline proc (borrowed class).borrow() do return this;
inline proc (borrowed class?).borrow() do return this;

inline proc type (owned).adopt(in obj: owned) do return obj;
inline proc type (owned).adopt(obj: unmanaged) do return managed(obj, owned);
inline proc type (owned).release(ref obj: owned) do return taken(obj, obj.type: unmanaged);
inline proc type (shared).adopt(in obj: shared) do return obj;
inline proc type (shared).adopt(in obj: owned) do return taken(obj, obj.type: shared);
inline proc type (shared).adopt(obj: unmanaged) do return managed(obj, shared);

// The spellings of 1.28.
inline proc type (owned).create(in object) do return owned.adopt(object);
inline proc type (shared).create(in object) do return shared.adopt(object);
inline proc ref (owned).release() do return taken(this, this.type: unmanaged);
inline proc ref (owned).clear() do taken(this, this.type);
inline proc ref (shared).clear() do taken(this, this.type);
inline proc ref (owned).retain(object: unmanaged) do this = owned.adopt(object);
inline proc ref (shared).retain(object: unmanaged) do this = shared.adopt(object);

// Questions about types.

proc isClassType(type t) param do return isSubtype(t, class?) || isManagement(t);
private proc isManagement(type t) param do
  return t == owned || t == shared || t == borrowed || t == unmanaged;
proc isNonNilableClassType(type t) param do return isSubtype(t, class);
proc isNilableClassType(type t) param do return isSubtype(t, class?) && !isSubtype(t, class);
proc isOwnedClassType(type t) param do return isSubtype(t, owned);
proc isSharedClassType(type t) param do return isSubtype(t, shared);
proc isBorrowedClassType(type t) param do return isSubtype(t, borrowed);
proc isUnmanagedClassType(type t) param do return isSubtype(t, unmanaged);
proc isNilableClass(type t) param do return isNilableClassType(t);
proc isNilableClass(e) param do return isNilableClassType(e.type);
proc isNonNilableClass(type t) param do return isNonNilableClassType(t);
proc isNonNilableClass(e) param do return isNonNilableClassType(e.type);
proc isOwnedClass(type t) param do return isOwnedClassType(t);
proc isOwnedClass(e) param do return isOwnedClassType(e.type);
proc isSharedClass(type t) param do return isSharedClassType(t);
proc isSharedClass(e) param do return isSharedClassType(e.type);
proc isBorrowedClass(type t) param do return isBorrowedClassType(t);
proc isBorrowedClass(e) param do return isBorrowedClassType(e.type);
proc isUnmanagedClass(type t) param do return isUnmanagedClassType(t);
proc isUnmanagedClass(e) param do return isUnmanagedClassType(e.type);

// Writing.

operator :(x: borrowed class?, type t: string) do return chpl_takeText(chpl_textOf(x));


proc chpl_show(text: chpl_address, x: nil.type) do chpl_show(text, "nil");

proc chpl_show(text: chpl_address, x: borrowed class?) throws {
  if !x then chpl_show(text, "nil");
  else if chpl_showsItself(x!.type) then showOrThrow(x!, text);
  else if chpl_inEligibleLoop() != 0 then showOrHalt(x!, text);
  else showOrThrow(x!, text);
}

// A dispatched procedure that throws is always taken to, which keeps its caller out of kernels.
pragma "dispatch"
private proc showOrThrow(object: borrowed class, text: chpl_address) throws do
  showObject(text, object);
pragma "dispatch"
private proc showOrHalt(object: borrowed class, text: chpl_address) do try! showObject(text, object);

private proc showObject(text: chpl_address, object: borrowed class) throws {
  if chpl_showsItself(object.type) {
    chpl_showByMethod(text, object);
  } else {
    chpl_show(text, "{");
    showFields(text, object);
    chpl_show(text, "}");
  }
}

// Returns whether there were any.
private proc showFields(text: chpl_address, object): bool throws {
  if object.type == borrowed RootClass then return false;
  var any = showFields(text, object.super);
  const ref fields = __primitive("object", object);
  for param i in 1..<__primitive("part count", fields.type) do
    chpl_showField(text, fields, i, any);
  return any;
}
