// Pointers to a shared object that do not keep it alive. They keep only its memory, for the counts
// in its header, which ChapelClass describes.

private extern proc belfry_object_free(memory: chpl_address);

private param oneWeak = 1 << 32, ended = -2;

private inline proc counts(object) ref do return chpl_sharersOf(object!: borrowed);
private inline proc strongIn(counts: int) do return max(counts: int(32) + 1, 0): int;

record weak: writeSerializable {
  type classType;
  var _object: (classType: unmanaged)?;

  proc init(type classType) {
    if !isSharedClassType(classType) then
      compilerError("a 'weak' points to a shared class, not to '", classType: string, "'");
    this.classType = classType;
  }

  proc init(c) {
    this.init(c.type);
    _object = c.borrow(): unmanaged;
    if _object then counts(_object).add(oneWeak);
  }

  proc init=(const ref src: weak(?)) {
    this.init(src.classType);
    _object = src._object;
    if _object then counts(_object).add(oneWeak);
  }

  proc deinit() {
    if _object && counts(_object).fetchSub(oneWeak) == oneWeak + ended then
      belfry_object_free(_object: chpl_address);
  }
}

proc (shared).downgrade() do return new weak(this);

// Nil once no `shared` points to the object.
proc weak.upgrade(): classType? {
  if !_object then return nil;
  var seen = counts(_object).read();
  while strongIn(seen) > 0 do
    if counts(_object).compareExchange(seen, seen + 1) then return shared.adopt(_object);
  return nil;
}

proc weak.getStrongCount(): int do return if _object then strongIn(counts(_object).read()) else 0;

proc weak.getWeakCount(): int {
  const seen = if _object then counts(_object).read() else 0;
  return (seen - seen: int(32)) / oneWeak;
}

operator :(const ref x: weak(?), type t: shared class?) where isNilableClassType(t) do
  return x.upgrade(): t;

operator :(const ref x: weak(?), type t: shared class) throws {
  const strong = x.upgrade();
  if !strong then throw new NilClassError();
  return strong: t;
}

operator =(ref lhs: weak(?), const ref rhs: lhs.type) {
  var copy = rhs;
  lhs._object <=> copy._object;
}

proc weak.serialize(writer, ref serializer) throws {
  const strong = upgrade();
  if strong then writer.write(strong);
  else writer.write(if _object then "invalid-ptr" else "nil-object");
}
