// Writing values as text. A call builds its whole text first, so that no other can break into it.
// A kernel has the host make these calls.

private extern proc belfry_text_new(): chpl_address;
private extern proc belfry_text_free(text: chpl_address);
private extern proc belfry_text_data(text: chpl_address): chpl_cString;
private extern proc belfry_text_size(text: chpl_address): int;
private extern proc belfry_text_bytes(text: chpl_address, data: chpl_cString, size: int);
private extern proc belfry_text_c_string(text: chpl_address, data: chpl_cString);
private extern proc belfry_text_int(text: chpl_address, value: int);
private extern proc belfry_text_uint(text: chpl_address, value: uint);
private extern proc belfry_text_real(text: chpl_address, value: real);
private extern proc belfry_text_comes_first(text: chpl_address);
private extern proc belfry_text_print(text: chpl_address, descriptor: int);
private extern proc belfry_text_fail(text: chpl_address, site: chpl_cString);

private extern proc belfry_format_begin(text: chpl_address, site: chpl_cString,
                                        format: chpl_cString, size: int);
private extern proc belfry_format_int(text: chpl_address, value: int, bits: int);
private extern proc belfry_format_uint(text: chpl_address, value: uint);
private extern proc belfry_format_real(text: chpl_address, value: real);
private extern proc belfry_format_imag(text: chpl_address, value: real);
private extern proc belfry_format_complex(text: chpl_address, re: real, im: real);
private extern proc belfry_format_string(text: chpl_address, data: chpl_cString, size: int);
private extern proc belfry_format_other(text: chpl_address, data: chpl_cString, size: int);
private extern proc belfry_format_end(text: chpl_address): int;

private param standardOutput = 1;

proc write() { }
pragma "rare"
proc write(values...) do belfry_text_print(outputOf((...values)), standardOutput);
pragma "rare"
proc writeln() do write("\n");
pragma "rare"
proc writeln(values...) do belfry_text_print(outputOf((...values), "\n"), standardOutput);
pragma "last resort"
proc write(values..., sep: string) do belfry_text_print(separated(sep, "", values), standardOutput);
pragma "last resort"
proc writeln(values..., sep: string) do
  belfry_text_print(separated(sep, "\n", values), standardOutput);
pragma "rare"
proc writef(fmt: chpl_text) do belfry_text_print(finish(chpl_startFormat(fmt)), standardOutput);
pragma "rare"
proc writef(fmt: chpl_text, values...) do
  belfry_text_print(finish(startFormat(fmt, (...values))), standardOutput);

proc chpl_text.format() throws do return chpl_finishFormat(this.type, chpl_startFormat(this));
proc chpl_text.format(values...) throws do
  return chpl_finishFormat(this.type, startFormat(this, (...values)));

// For the library's own formats, which cannot be wrong.
proc string.chpl_format(values...) do return chpl_takeText(finish(startFormat(this, (...values))));

// A new text, for the caller to hand on or free.
inline proc chpl_textOf(values...) {
  const text = belfry_text_new();
  for value in values do chpl_show(text, value);
  return text;
}

// The same for standard output. The user's code may print too, while it shows or yields a value.
private inline proc outputOf(values...) {
  const text = belfry_text_new();
  for value in values {
    if __primitive("runs user's code", value) then belfry_text_comes_first(text);
    chpl_show(text, value);
  }
  return text;
}

private proc separated(sep: string, end: string, values) {
  const text = outputOf(values(0));
  for param i in 1..<values.size {
    chpl_show(text, sep);
    chpl_show(text, values(i));
  }
  chpl_show(text, end);
  return text;
}

proc chpl_takeText(text: chpl_address) {
  defer belfry_text_free(text);
  return chpl_copyString(belfry_text_data(text), belfry_text_size(text));
}

proc chpl_startFormat(format: chpl_text) {
  const text = belfry_text_new();
  belfry_format_begin(text, chpl_site, format._data, format._size);
  return text;
}

private proc startFormat(format: chpl_text, values...) throws {
  const text = chpl_startFormat(format);
  var isWhole = false;
  defer if !isWhole then belfry_text_free(text);
  for value in values do chpl_formatValue(text, value);
  isWhole = true;
  return text;
}

inline proc chpl_formatValue(text: chpl_address, const value: ?t) throws {
  if isIntType(t) then belfry_format_int(text, value, numBits(t));
  else if isUintType(t) then belfry_format_uint(text, value);
  else if isRealType(t) then belfry_format_real(text, value);
  else if isImagType(t) then belfry_format_imag(text, value: real);
  else if isComplexType(t) then belfry_format_complex(text, value.re, value.im);
  else if isSubtype(t, chpl_text) then belfry_format_string(text, value._data, value._size);
  else {
    const shown = belfry_text_new();
    defer belfry_text_free(shown);
    chpl_show(shown, value);
    belfry_format_other(text, belfry_text_data(shown), belfry_text_size(shown));
  }
}

private proc finish(text: chpl_address) {
  if belfry_format_end(text) == 0 then belfry_text_fail(text, chpl_site);
  return text;
}

proc chpl_finishFormat(type t, text: chpl_address) throws {
  use OS;
  const isWhole = belfry_format_end(text) != 0, made = chpl_takeText(text);
  if !isWhole then throw new SystemError(POSIX.EINVAL, made);
  if t == string then return made; else return made: t;
}

// Each kind of value has a `chpl_show`, here or beside its type, which appends it to a text.

inline proc chpl_show(text: chpl_address, x: chpl_text) do
  belfry_text_bytes(text, x._data, x._size);
inline proc chpl_show(text: chpl_address, x: chpl_cString) do belfry_text_c_string(text, x);
inline proc chpl_show(text: chpl_address, x: int(?)) do belfry_text_int(text, x);
inline proc chpl_show(text: chpl_address, x: uint(?)) do belfry_text_uint(text, x);
inline proc chpl_show(text: chpl_address, x: real(?)) do belfry_text_real(text, x);
inline proc chpl_show(text: chpl_address, x: nothing) { }
// One of the library's handles, as in a channel that is written by mistake.
proc chpl_show(text: chpl_address, x: chpl_address) do chpl_show(text, "<opaque>");
proc chpl_show(text: chpl_address, x: bool) do chpl_show(text, if x then "true" else "false");

proc chpl_showsItself(type t) param do
  return __primitive("has member", t, "serialize") || __primitive("has member", t, "writeThis");

proc chpl_showByMethod(text: chpl_address, const ref x) throws {
  use IOWriter;
  chpl_writeByMethod(text, x);
}

// For a `serialize` or a `deserialize` that wants what it would have had by default.
proc serializeDefaultImpl(writer, ref serializer, const x) throws {
  use IOValues;
  chpl_writeFields(writer, serializer, x);
}

proc deserializeDefaultImpl(reader, ref deserializer, ref x) throws {
  use IOValues;
  chpl_readFields(reader, deserializer, x);
}

// `any` is whether a field has been shown. One that holds nothing is left out.
inline proc chpl_showField(text: chpl_address, const ref fields, param i: int, ref any: bool) throws {
  if __primitive("part", fields, i).type != nothing {
    if any then chpl_show(text, ", ");
    chpl_show(text, __primitive("field name", fields.type, i) + " = ");
    chpl_show(text, __primitive("part", fields, i));
    any = true;
  }
}

pragma "last resort"
proc chpl_show(text: chpl_address, const ref x: record) throws {
  if chpl_showsItself(x.type) {
    chpl_showByMethod(text, x);
  } else if isUnion(x) {
    chpl_show(text, "(");
    for param i in 0..<__primitive("part count", x.type) - 1 do
      if x.chpl_active == i {
        chpl_show(text, __primitive("field name", x.type, i) + " = ");
        chpl_show(text, __primitive("part", x, i));
      }
    chpl_show(text, ")");
  } else {
    chpl_show(text, "(");
    var any = false;
    for param i in 0..<__primitive("part count", x.type) do chpl_showField(text, x, i, any);
    chpl_show(text, ")");
  }
}
