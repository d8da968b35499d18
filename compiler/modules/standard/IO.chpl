// Files, and the readers and writers on them.

public use IOFile, IOReader, IOSerializers, IOWriter, OS;
import IOScan;

const stdin = chpl_standardInput();
const stdout = chpl_console(1);
const stderr = chpl_console(2);

proc read(ref args...) throws do return stdin.read((...args));
proc read(type t) throws do return stdin.read(t);
proc read(type t, type rest...) throws do return stdin.read(t, (...rest));
proc readln() throws do return stdin.readln();
proc readln(ref args...) throws do return stdin.readln((...args));
proc readln(type t...) throws do return stdin.readln((...t));
proc readf(fmt: chpl_text) throws do return stdin.readf(fmt);
proc readf(fmt: chpl_text, ref args...) throws do return stdin.readf(fmt, (...args));
proc readf(param fmt: string) throws where IOScan.chpl_hasPattern(fmt) do return stdin.readf(fmt);
proc readf(param fmt: string, ref args...) throws where IOScan.chpl_hasPattern(fmt) do
  return stdin.readf(fmt, (...args));

proc readLine(ref s: string, maxSize = -1, stripNewline = false) throws do
  return stdin.readLine(s, maxSize, stripNewline);
proc readLine(ref b: bytes, maxSize = -1, stripNewline = false) throws do
  return stdin.readLine(b, maxSize, stripNewline);
proc readLine(ref a: [], maxSize = a.size, stripNewline = false) throws do
  return stdin.readLine(a, maxSize, stripNewline);
proc readLine(type t = string, maxSize = -1, stripNewline = false) throws do
  return stdin.readLine(t, maxSize, stripNewline);

// The standard output, as C and `new file` take it.
proc chpl_cstdout() {
  use CTypes;
  extern proc fdopen(descriptor: c_int, mode: c_ptrConst(c_char)): c_ptr(c_FILE);
  return fdopen(1, "w");
}

// `writef` and `string.format` need no `use`.
module FormattedIO { }
