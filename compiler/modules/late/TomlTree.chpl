// The values of a TOML document, and the paths to them.

use List, Map, Time, TomlWriter;

class TomlError: Error {
  var msg: string;

  proc init(msg: string) do this.msg = msg;

  override proc message() do return msg;
}

enum fieldtag {
  fieldBool, fieldInt, fieldArr, fieldToml, fieldReal, fieldString, fieldEmpty, fieldDate,
  fieldTime, fieldDateTime
}

use fieldtag;

// The `tag` says which field holds the value.
class Toml: writeSerializable {
  var i: int;
  var boo: bool;
  var re: real;
  var s: string;
  var ld: date;
  var ti: time;
  var dt: dateTime;
  var dom: domain(1);
  var arr: [dom] shared Toml?;
  // A key whose value is `nil` has only been looked for, and does not count.
  var A: map(string, shared Toml?);
  var tag = fieldEmpty;
  // The offset from UTC that `dt` was written with, if any.
  var _zone: string;

  proc init() { }
  proc init(i: int) { this.i = i; tag = fieldInt; }
  proc init(boo: bool) { this.boo = boo; tag = fieldBool; }
  proc init(re: real) { this.re = re; tag = fieldReal; }
  proc init(s: string) { this.s = s; tag = fieldString; }
  proc init(ld: date) { this.ld = ld; tag = fieldDate; }
  proc init(ti: time) { this.ti = ti; tag = fieldTime; }
  proc init(dt: dateTime) { this.dt = dt; tag = fieldDateTime; }

  proc init(A: []) where A.isAssociative() {
    tag = fieldToml;
    init this;
    for key in A.domain do this.A.add(key, A[key]);
  }

  proc init(arr: []) where !arr.isAssociative() {
    dom = arr.domain;
    this.arr = arr;
    tag = fieldArr;
  }

  proc init(lst: list(?)) do this.init(lst.toArray());

  // A copy that shares nothing with `root`.
  proc init(root: borrowed Toml) {
    init this;
    chpl_become(root);
    for element in arr do
      if element then element = copyOf(element!);
    for value in A.values() do
      if value then value = copyOf(value!);
  }

  proc chpl_become(other: borrowed Toml) {
    (i, boo, re, s, tag) = (other.i, other.boo, other.re, other.s, other.tag);
    (ld, ti, dt, _zone) = (other.ld, other.ti, other.dt, other._zone);
    dom = other.dom;
    arr = other.arr;
    A = other.A;
  }

  // It is `nil` if only the last key of the path is missing.
  proc this(tbl: string): shared Toml? throws {
    const (table, key) = follow(this, tbl);
    if table == nil then throw new TomlError("No index found for " + tbl);
    return table!.A.get(key, nil);
  }

  proc this(tbl: string) ref: shared Toml? throws {
    const (table, key) = follow(this, tbl);
    if table == nil then throw new TomlError("No index found for " + tbl);
    return slotIn(table!, key);
  }

  proc pathExists(tblpath: string): bool {
    const (table, key) = follow(this, tblpath);
    return table != nil && table!.A.get(key, nil) != nil;
  }

  // Each of these makes the tables that the path lacks.

  proc set(tbl: string, toml: borrowed Toml) {
    const copy = copyOf(toml);
    placeAt(this, tbl) = copy;
  }

  proc set(tbl: string, s: string) do store(this, tbl, new shared Toml(s));
  proc set(tbl: string, i: int) do store(this, tbl, new shared Toml(i));
  proc set(tbl: string, b: bool) do store(this, tbl, new shared Toml(b));
  proc set(tbl: string, r: real) do store(this, tbl, new shared Toml(r));
  proc set(tbl: string, ld: date) do store(this, tbl, new shared Toml(ld));
  proc set(tbl: string, ti: time) do store(this, tbl, new shared Toml(ti));
  proc set(tbl: string, dt: dateTime) do store(this, tbl, new shared Toml(dt));
  proc set(tbl: string, arr: []) where !arr.isAssociative() do
    store(this, tbl, new shared Toml(arr));

  // A table that is there keeps its other keys.
  proc set(tbl: string, A: []) where A.isAssociative() {
    const table = new shared Toml(A), old = placeAt(this, tbl);
    if old != nil && old!.tag == fieldToml then old!.A.extend(table.A);
    else store(this, tbl, table);
  }

  proc tomlType: string throws {
    const names = ("bool", "integer", "array", "toml", "float", "string", "empty", "date", "time",
                   "datetime");
    return names(__primitive("convert", tag, int));
  }

  proc toString(): string do return toString(this);
  proc toString(val: borrowed Toml): string do return chpl_tomlValue(val);

  proc writeTOML(f) do try! chpl_writeToml(f, this);
  proc writeJSON(f) do try! chpl_writeTomlAsJson(f, this);

  override proc serialize(writer, ref serializer) throws do chpl_writeToml(writer, this);
}

private proc copyOf(value: borrowed Toml): shared Toml do return new shared Toml(value);

// Whoever holds the value that is there sees the new one.
private proc store(root: borrowed Toml, path: string, value: shared Toml) {
  ref place = placeAt(root, path);
  if place == nil then place = value; else place!.chpl_become(value);
}

private proc slotIn(table: borrowed Toml, key: string) ref {
  if table.tag == fieldEmpty then table.tag = fieldToml;
  return try! table.A[key];
}

private proc placeAt(root: borrowed Toml, path: string) ref {
  const (table, key) = follow(root, path, makesTables = true);
  if table == nil || table!.tag != fieldToml && table!.tag != fieldEmpty then
    halt("cannot set '", path, "' in a TOML value that is not a table");
  return slotIn(table!, key);
}

// The table that should hold the last key of `path`, or `nil`, and that key.
pragma "unsafe"
private proc follow(root: borrowed Toml, path: string, makesTables = false) {
  var table: borrowed Toml? = root, key = path, isFirst = true;
  // A key itself may have dots.
  if root.A.contains(path) then return (table, key);
  for next in keysOf(path) {
    if !isFirst && table != nil {
      const isTable = table!.tag == fieldToml || table!.tag == fieldEmpty;
      if makesTables && isTable && table!.A.get(key, nil) == nil then
        slotIn(table!, key) = new shared Toml();
      table = table!.A.get(key, nil).borrow();
    }
    (key, isFirst) = (next, false);
  }
  return (table, key);
}

// The parts between the dots. One that is in quotes may have dots of its own.
private iter keysOf(path: string) {
  var key, quote: string;
  for character in path {
    if character == quote {
      quote = "";
    } else if quote == "" && key == "" && (character == '"' || character == "'") {
      quote = character;
    } else if quote == "" && character == "." {
      yield key;
      key = "";
    } else {
      key += character;
    }
  }
  yield key;
}
