// C's types, as on 64-bit Linux, and its pointers.

type c_char = int(8), c_schar = int(8), c_uchar = uint(8);
type c_short = int(16), c_ushort = uint(16);
type c_int = int(32), c_uint = uint(32);
type c_long = int(64), c_ulong = uint(64), c_longlong = int(64), c_ulonglong = uint(64);
type c_ssize_t = int(64), c_size_t = uint(64), c_ptrdiff = int(64);
type c_intptr = int(64), c_uintptr = uint(64);
type c_float = real(32), c_double = real(64);

extern "FILE" type c_FILE;

// What a reference from C refers to, where the program only hands it back.
record opaque { }

record c_ptr {
  type eltType;
  var _raw: __primitive("pointer type", eltType);

  inline proc this(i: integral) ref do return at(_raw, i);
  inline proc deref() ref do return at(_raw, 0);
}

record c_ptrConst {
  type eltType;
  var _raw: __primitive("pointer type", eltType);

  inline proc this(i: integral) const ref do return at(_raw, i);
  inline proc deref() const ref do return at(_raw, 0);
}

// Only C can call through one.
record c_fn_ptr {
  var _raw: chpl_cString;
}

private inline proc at(raw, i: integral) ref {
  if __primitive("pointee type", raw) == void then
    compilerError("cannot dereference a pointer to void; cast it to another pointer type first");
  return __primitive("pointee", raw, i: int);
}

private proc isPointer(type t) param do
  return isSubtype(t, c_ptr(?)) || isSubtype(t, c_ptrConst(?));

// A `t` that holds `address`, which is a raw pointer or a number.
private inline proc pointer(type t, address) {
  if isOnHeap(t.eltType) then chpl_unsupported("a pointer to the whole of a c_array this large");
  return new t(_raw = __primitive("convert", address, __primitive("pointer type", t.eltType)));
}

private inline proc number(p) do return __primitive("convert", p._raw, int);

// Conversions

proc chpl_converts(type from, type to: c_ptr(?)) param do
  return from == nil.type || to.eltType == void && isSubtype(from, c_ptr(?)) ||
         isSubtype(from, c_array(?)) && (to.eltType == void || to.eltType == from.eltType);

proc chpl_converts(type from, type to: c_ptrConst(?)) param do
  return from == nil.type || from == chpl_cString && to.eltType == c_char ||
         (isPointer(from) || isSubtype(from, c_array(?))) &&
           (to.eltType == void || to.eltType == from.eltType);

proc chpl_converts(type from, type to: c_fn_ptr) param do return from == nil.type;

inline proc chpl_convert(p, type t) where isPointer(p.type) do return pointer(t, p._raw);
inline proc chpl_convert(null: nil.type, type t) do return new t();
inline proc chpl_convert(raw: chpl_cString, type t) do return pointer(t, raw);
inline proc chpl_convert(param s: string, type t) do return pointer(t, s: chpl_cString);
inline proc chpl_convert(ref a: c_array(?), type t: c_ptr(?)) do return c_addrOf(a[0]): t;
inline proc chpl_convert(const ref a: c_array(?), type t: c_ptrConst(?)) do
  return c_addrOfConst(a[0]): t;

inline operator :(p, type t) where isPointer(p.type) && isPointer(t) do return pointer(t, p._raw);
inline operator :(p: c_fn_ptr, type t: c_ptr(void)) do return pointer(t, p._raw);
inline operator :(p: c_ptr(void), type t: c_fn_ptr) do
  return new t(__primitive("convert", p._raw, chpl_cString));
inline operator :(p, type t: integral) where isPointer(p.type) do return number(p): t;
inline operator :(p, type t: bool) where isPointer(p.type) do return number(p) != 0;
inline operator :(address: integral, type t) where isPointer(t) do return pointer(t, address: int);
inline operator :(object: borrowed class?, type t) where isPointer(t) do
  return pointer(t, object: chpl_address);
operator :(p, type t: string) where isPointer(p.type) do return chpl_takeText(chpl_textOf(p));

inline operator :(p: c_ptr(void), type t) where isClassType(t) {
  if isNonNilableClassType(t) then
    compilerError("invalid cast from c_ptr(void) to ", t: string, " - cast to ", t: string, "? instead");
  return __primitive("borrow", p._raw, t);
}

proc chpl_show(text: chpl_address, p: c_ptr(?)) do showAddress(text, number(p));
proc chpl_show(text: chpl_address, p: c_ptrConst(?)) do showAddress(text, number(p));
inline proc chpl_show(text: chpl_address, p: c_ptrConst(c_char)) do chpl_show(text, p._raw);

private proc showAddress(text: chpl_address, address: int) do
  chpl_show(text, if address == 0 then "0x0" else "%@xu".chpl_format(address));

// Comparisons and arithmetic

private proc areComparable(type a, type b) param do
  return isPointer(a) && isPointer(b) &&
         (a.eltType == b.eltType || a.eltType == void || b.eltType == void);

inline operator ==(a, b) where areComparable(a.type, b.type) do return number(a) == number(b);
inline operator !=(a, b) where areComparable(a.type, b.type) do return number(a) != number(b);
inline operator ==(p, null: nil.type) where isPointer(p.type) do return !p;
inline operator ==(null: nil.type, p) where isPointer(p.type) do return !p;
inline operator !=(p, null: nil.type) where isPointer(p.type) do return p: bool;
inline operator !=(null: nil.type, p) where isPointer(p.type) do return p: bool;
inline operator !(p) where isPointer(p.type) do return number(p) == 0;

inline operator +(p, i: integral) where isPointer(p.type) do
  return pointer(p.type, __primitive("address", at(p._raw, i)));
inline operator -(p, i: integral) where isPointer(p.type) do return p + -(i: int);
inline operator -(a, b) where isPointer(a.type) && isPointer(b.type) && a.eltType == b.eltType do
  return (number(a) - number(b)) / c_sizeof(a.eltType): c_ptrdiff;

// Taking addresses

inline proc c_addrOf(ref x) {
  __primitive("changes", x);
  return pointer(c_ptr(x.type), __primitive("escaping address", x));
}

inline proc c_addrOfConst(const ref x) do
  return pointer(c_ptrConst(x.type), __primitive("escaping address", x));

inline proc c_addrOf(ref a: []) do return c_addrOf(a[lowIndex(a)]);
inline proc c_addrOfConst(a: []) do return c_addrOfConst(a[lowIndex(a)]);

private inline proc lowIndex(a: []) {
  if !a.isRectangular() then compilerError("only a rectangular array has an address for C");
  if boundsChecking then
    __primitive("check", "halt reached - Can't create a C pointer for an array with 0 elements.",
                a.size > 0);
  return a.domain.low;
}

private proc isData(type t) param do return !isClassType(t) && !isSubtype(t, _proc(?));

inline proc c_ptrTo(ref x) where isData(x.type) do return c_addrOf(x);
inline proc c_ptrToConst(const ref x) where !isClassType(x.type) do return c_addrOfConst(x);

inline proc c_ptrTo(in procedure: _proc(?)) do
  return new c_fn_ptr(__primitive("procedure for C", procedure));
inline proc c_ptrTo(object: borrowed class?) do return object: c_ptr(void);
inline proc c_ptrToConst(object: borrowed class?) do return object: c_ptrConst(void);
inline proc c_ptrTo(ref s: chpl_text) do return pointer(c_ptr(c_uchar), s.chpl_ownBytes());
inline proc c_ptrToConst(const ref s: chpl_text) do return pointer(c_ptrConst(c_uchar), s._data);

inline proc c_sizeof(type t): c_size_t do
  return if isOnHeap(t) then t.size: c_size_t * c_sizeof(t.eltType) else __primitive("size of", t): c_size_t;

proc c_offsetof(type t: record, param fieldname: string): c_size_t {
  var x: t;
  for param i in 0..<__primitive("part count", t) do
    if __primitive("field name", t, i) == fieldname then
      return (c_addrOf(__primitive("part", x, i)): int - c_addrOf(x): int): c_size_t;
  compilerError("no field named '", fieldname, "' in type ", t: string);
}

// So many elements side by side, as a value. More than a tuple can have lie on the heap.
record c_array {
  type eltType;
  param size;
  var _elements: if size > mostInPlace then chpl_manyElements(eltType, size) else size * eltType;

  proc init(type eltType, param size) {
    if isOnHeap(eltType) then chpl_unsupported("a c_array of c_arrays this large");
    this.eltType = eltType;
    this.size = size;
  }

  inline proc ref this(i: integral) ref do return _elements(chpl_checked(i));
  inline proc const ref this(i: integral) const ref do return _elements(chpl_checked(i));

  inline proc const ref chpl_checked(i: integral) {
    if boundsChecking then
      __primitive("check", "halt reached - c array index out of bounds {}(indices are 0..{})",
                  i: uint < size, i: int, size - 1);
    return i;
  }
}

private param mostInPlace = 65536;

private proc isOnHeap(type t) param do
  return if isSubtype(t, c_array(?)) then t.size > mostInPlace else false;

record chpl_manyElements {
  type eltType;
  param size: int;
  var all: [0..<size] eltType;

  inline proc ref this(i: integral) ref do return all[i: int];
  inline proc const ref this(i: integral) const ref do return all[i: int];
}

proc chpl_show(text: chpl_address, const ref a: c_array(?)) throws {
  for i in 0..<a.size {
    chpl_show(text, if i == 0 then "[" else ", ");
    chpl_show(text, a._elements(i));
  }
  chpl_show(text, "]");
}

// Memory

private extern proc belfry_heap_allocate(site: chpl_cString, size: uint, alignment: uint,
                                         clear: int): chpl_address;
private extern proc belfry_heap_reallocate(site: chpl_cString, memory: chpl_address,
                                           size: uint): chpl_address;
private extern proc belfry_heap_free(memory: chpl_address);

// On a GPU locale, both the host and kernels can reach the memory. Null if there is too little.
proc allocate(type eltType, size: c_size_t, clear = false, alignment: c_size_t = 0) do
  return pointer(c_ptr(eltType),
                 belfry_heap_allocate(chpl_site, bytesOf(eltType, size), alignment, clear));

proc reallocate(ptr: c_ptr(?eltType), size: c_size_t) do
  return pointer(ptr.type, belfry_heap_reallocate(chpl_site, ptr._raw, bytesOf(eltType, size)));

proc deallocate(data: c_ptr(void)) do belfry_heap_free(data._raw);

// The largest `uint` if the product overflows.
private proc bytesOf(type eltType, count: uint) {
  const each = max(c_sizeof(eltType), 1);
  return if count > max(uint) / each then max(uint) else count * each;
}

proc strLen(x: c_ptrConst(?t)): int where t == c_char || t == c_uchar {
  var size = 0;
  while x[size] != 0 do size += 1;
  return size;
}

proc strLen(x: c_ptr(?t)) do return strLen(x: c_ptrConst(t));

// The names of Chapel 1.28

type c_void_ptr = c_ptr(void);
inline proc c_nil do return new c_ptr(void);
proc is_c_nil(p) do return !p;
proc c_malloc(type eltType, size: integral) do return allocate(eltType, size: uint);
proc c_calloc(type eltType, size: integral) do return allocate(eltType, size: uint, clear = true);
proc c_free(data: c_ptr(void)) do deallocate(data);
