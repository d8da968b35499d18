// Finding words, numbers and literals in a reader's buffer, and `readf`.

use ChapelSystem, IOChannel, IOReader, OS;

private param newline = 10;

private proc isBlank(byte: int) do return byte == 32 || byte >= 9 && byte <= 13;
private inline proc isOneOf(byte: int, param choices: string) {
  var found = false;
  for param i in 0..<choices.size do found |= byte == choices.byte(i);
  return found;
}

// The value of a digit or a letter, and otherwise a number above any base.
private proc digitValue(byte: int) {
  const letter = byte | 32;
  return if byte >= 48 && byte <= 57 then byte - 48
         else if letter >= 97 && letter <= 122 then letter - 87 else max(int);
}

proc chpl_input.mark() do latestMark = new chpl_mark(offset, latestMark);
proc chpl_input.commit() do if latestMark then latestMark = latestMark!.earlier;

proc chpl_input.revert() {
  if latestMark then cursor = latestMark!.offset - base;
  commit();
}

// Throws, since the input does not hold what is `wanted`.
proc chpl_input.fail(wanted: string, start = offset, reason = "") throws {
  const details = "while reading " + wanted + whereFrom(start);
  if isAtEnd() then throw new EofError(details);
  throw new BadFormatError(details, "bad format" + reason);
}

// Takes the bytes of a `t`, which have been peeked at.
inline proc chpl_input.next(type t) {
  var number: t;
  chpl_moveBytes((c_addrOf(number): c_ptr(c_char))._raw, buffer.address(cursor), numBytes(t));
  skip(numBytes(t));
  return number;
}

// A copy of the next `size` bytes.
proc chpl_input.textOf(type t, size: int): t throws do
  return if t == string then view(size).decode() else view(size).chpl_between(0, size);

// The bytes that the next `count` characters of a `t` take.
proc chpl_input.sizeOfNext(type t, count: int) {
  if t == bytes then return available(count);
  var size = 0;
  for 1..count {
    if peek(size) < 0 then break;
    do size += 1; while peek(size) & 0xC0 == 0x80;
  }
  return size;
}

proc chpl_input.holds(text: chpl_text, ahead: int) {
  for i in 0..<text._size do
    if peek(ahead + i) != text.chpl_byte(i) then return false;
  return true;
}

// How many bytes come before `separator`, or before the end.
proc chpl_input.distanceTo(separator: chpl_text) {
  var size = 0;
  while peek(size) >= 0 && !holds(separator, size) do size += 1;
  return size;
}

proc chpl_input.skipTo(separator: chpl_text) do
  while peek() >= 0 && !holds(separator, 0) do skip(1);

proc chpl_input.skipBlanks() do while isBlank(peek()) do skip(1);

// Takes `literal` if that comes next. It may itself start with some of the blanks before it.
proc chpl_input.match(literal: chpl_text, afterBlanks = true) {
  var ahead = 0;
  while !holds(literal, ahead) {
    if !afterBlanks || !isBlank(peek(ahead)) then return false;
    ahead += 1;
  }
  skip(ahead + literal._size);
  return true;
}

proc chpl_input.matchNewline() do return match("\n");

proc chpl_input.expect(literal: chpl_text, afterBlanks = true) throws {
  if match(literal, afterBlanks) then return;
  if afterBlanks then skipBlanks();
  fail('"' + literal: string + '"');
}

// The sizes of tokens. Each takes where one starts, and returns where it ends.

private proc digitsEnd(input, in end: int, base = 10) {
  while digitValue(input.peek(end)) < base do end += 1;
  return end;
}

private proc signEnd(input, start: int) do return start + isOneOf(input.peek(start), "+-");

private proc integerEnd(input, start: int) {
  const digits = signEnd(input, start);
  const hasPrefix = input.peek(digits) == 48 && isOneOf(input.peek(digits + 1), "xXbBoO");
  return if hasPrefix then digitsEnd(input, digits + 2, 16) else digitsEnd(input, digits);
}

private proc realEnd(input, start: int) {
  var end = signEnd(input, start);
  if isOneOf(input.peek(end), "iInN") then
    return input.available(end + 3);
  end = digitsEnd(input, end);
  if isOneOf(input.peek(end), ".") then end = digitsEnd(input, end + 1);
  if !isOneOf(input.peek(end), "eE") then return end;
  const digits = signEnd(input, end + 1), exponentEnd = digitsEnd(input, digits);
  return if exponentEnd > digits then exponentEnd else end;
}

// 0 if the second part lacks its `i`.
private proc complexEnd(input) {
  const first = realEnd(input, 0);
  if isOneOf(input.peek(first), "i") then return first + 1;
  var second = first;
  while isBlank(input.peek(second)) do second += 1;
  if !isOneOf(input.peek(second), "+-") then return first;
  do second += 1; while isBlank(input.peek(second));
  second = realEnd(input, second);
  return if isOneOf(input.peek(second), "i") then second + 1 else 0;
}

private proc wordEnd(input) {
  var end = 0;
  while input.peek(end) >= 0 && !isBlank(input.peek(end)) do end += 1;
  return end;
}

private proc nameEnd(input) {
  var end = 0;
  while (digitValue(input.peek(end)) < 36 || isOneOf(input.peek(end), "_$.")) &&
        !input.holds("..", end) do end += 1;
  return end;
}

// Reads a number, a bool, an enum's constant or a word, after any blanks. False if there is none.
proc chpl_input.scanValue(ref value: ?t, prefix = ""): bool throws {
  skipBlanks();
  const size = if isIntegralType(t) && prefix != "" then digitsEnd(this, signEnd(this, 0), 16)
               else if isIntegralType(t) then integerEnd(this, 0)
               else if isRealType(t) then realEnd(this, 0)
               else if isNumericType(t) then complexEnd(this)
               else if isSubtype(t, chpl_text) then wordEnd(this) else nameEnd(this);
  var scanned: t;
  if size == 0 then return false;
  if isSubtype(t, chpl_text) then scanned = textOf(t, size);
  else if prefix != "" && holds(prefix, 0) then return scanValue(value);
  else if !chpl_parse(prefix + chpl_wrap(string, view(size)._data, size, false), scanned) then
    return false;
  value = scanned;
  skip(size);
  return true;
}

// The same, but it throws if there is none.
proc chpl_input.expectValue(ref value: ?t) throws {
  const start = offset;
  if scanValue(value) then return;
  fail(t: string, start,
       if isComplexType(t) && realEnd(this, 0) > 0 && complexEnd(this) == 0
         then ": missing i when reading #.# + #.#i complex"
       else if isNumericType(t) then ": malformed number"
       else if t == bool then ": missing expected literal" else "");
}

// `readf`

private record conversion {
  // Such as `i` or `s`; 0 at the end of the format, and -1 if the input does not match it.
  var letter: int;
  // The most bytes of a word, or with a point before it, the exact number of characters.
  var width: int;
  var hasPoint: bool;
  // What an integer's base is written with, or the quote around a string.
  var prefix: string;
}

// Stands in for `chpl_patterns`, so that a program with no regular expression does not link one.
private record noPatterns {
  proc wantsArgument param do return false;

  proc start(input, format, position: int): bool throws {
    throw new IllegalArgumentError("readf needs 'use Regex;' for the '%/' in this format");
  }
}

// Matches the format up to its next conversion that takes an argument.
private proc nextConversion(input, format: chpl_text, ref position: int, ref patterns) throws {
  if patterns.wantsArgument then return new conversion("/".toByte());
  while position < format._size {
    const byte = format.chpl_byte(position): int;
    position += 1;
    if byte == "%".toByte() && position < format._size {
      if format.chpl_byte(position) != byte {
        const isBraced = format.chpl_byte(position) == "{".toByte();
        const found = parseConversion(format, position);
        if found.letter != "/".toByte() then return found;
        if !patterns.start(input, format, position) then return new conversion(-1);
        if isBraced then skipBrace(format, position);
        if patterns.wantsArgument then return found;
        continue;
      }
      position += 1;
    }
    if byte == newline {
      while input.peek() != newline && isBlank(input.peek()) do input.skip(1);
      if input.peek() < 0 then continue;
    } else if isBlank(byte) {
      input.skipBlanks();
      continue;
    }
    if input.peek() != byte then return new conversion(-1);
    input.skip(1);
  }
  return new conversion();
}

private proc parseConversion(format: chpl_text, ref position: int) {
  var found: conversion;
  while found.letter == 0 && position < format._size {
    const byte = format.chpl_byte(position): int;
    position += 1;
    if digitValue(byte) < 10 then found.width = 10 * found.width + digitValue(byte);
    else if isOneOf(byte, "xXbo\"'") then
      found.prefix = (if byte < 64 then "" else "0") + codepointToString((byte | 32): int(32));
    else if isOneOf(byte, ".") then (found.hasPoint, found.width) = (true, 0);
    else if !isOneOf(byte, "{@+- deE<>^") then found.letter = byte;
  }
  if found.letter != "/".toByte() then skipBrace(format, position);
  return found;
}

private proc skipBrace(format: chpl_text, ref position: int) do
  if position < format._size && format.chpl_byte(position) == "}".toByte() then position += 1;

private proc scanAs(input, wanted: conversion, reader, ref value: ?t): bool throws {
  param isText = isSubtype(t, chpl_text);
  if wanted.letter < 0 then return false;
  if isOneOf(wanted.letter, "?t") then return reader.read(value);
  if isText {
    if wanted.letter == "S".toByte() && wanted.prefix != "" then
      return scanQuoted(input, wanted.prefix, value);
    if wanted.letter == "c".toByte() then return reader.chpl_readText(value, 1);
    if wanted.letter == "s".toByte() then
      return if wanted.hasPoint then reader.chpl_readText(value, wanted.width)
             else if wanted.width > 0 then scanShortWord(input, wanted.width, value)
             else input.scanValue(value);
  } else if isEnumType(t) {
    if isOneOf(wanted.letter, "sS") then return scanThrough(string, input, wanted, reader, value);
    if chpl_hasValues(t) && isOneOf(wanted.letter, "iun") then
      return scanThrough(int, input, wanted, reader, value);
  } else if isNumericType(t) || t == bool {
    if isIntegralType(t) && isOneOf(wanted.letter, "iun") then
      return input.scanValue(value, wanted.prefix);
    if isOneOf(wanted.letter, "iuc") then return scanThrough(int, input, wanted, reader, value);
    if isOneOf(wanted.letter, "rnmz") then
      return if isIntegralType(t) then scanThrough(real, input, wanted, reader, value)
             else input.scanValue(value);
  }
  if wanted.letter == 0 then
    throw new IllegalArgumentError("readf has more arguments than conversions");
  const problem = "readf cannot read %s with '%%%c'".chpl_format(t: string, wanted.letter);
  throw new IllegalArgumentError(problem);
}

// Reads a `through`, and casts it.
private proc scanThrough(type through, input, wanted: conversion, reader, ref value) throws {
  var scanned: through;
  const found = if through == string then scanAs(input, wanted, reader, scanned)
                else if through == int && isOneOf(wanted.letter, "c") then reader.readCodepoint(scanned)
                else input.scanValue(scanned, wanted.prefix);
  if found then value = scanned: value.type;
  return found;
}

// Takes whole characters of the next word, up to `most` bytes.
private proc scanShortWord(input, most: int, ref value) throws {
  input.skipBlanks();
  var size = min(wordEnd(input), most);
  while value.type == string && size > 0 && input.peek(size) & 0xC0 == 0x80 do size -= 1;
  if size > 0 then value = input.textOf(value.type, size);
  input.skip(size);
  return size > 0;
}

private proc scanQuoted(input, quote: string, ref value) throws {
  input.skipBlanks();
  if !input.match(quote) then return false;
  var text: bytes;
  while !input.match(quote, false) {
    const isEscaped = input.match("\\", false);
    if input.peek() < 0 then return false;
    const byte = input.peek();
    text.appendByteValues(if isEscaped && isOneOf(byte, "n") then newline else byte);
    input.skip(1);
  }
  value = text: value.type;
  return true;
}

private proc finishScan(input, format: chpl_text, in position: int, ref patterns) throws {
  const rest = nextConversion(input, format, position, patterns).letter;
  if rest > 0 then throw new IllegalArgumentError("readf has more conversions than arguments");
  return rest == 0;
}

// What `readf` gives when the input stops matching: false if it has ended, and otherwise an error.
private proc mismatch(input, format: chpl_text): bool throws {
  if input.isAtEnd() then return false;
  throw new BadFormatError("while reading the format " + '%"S'.chpl_format(format) +
                           input.whereFrom());
}

proc chpl_scanFormat(input, format: chpl_text, in patterns): bool throws {
  var matched = false;
  input.mark();
  defer if matched then input.commit(); else input.revert();
  matched = !input.isAtEnd() && finishScan(input, format, 0, patterns);
  return matched || mismatch(input, format);
}

proc chpl_scanFormat(input, format: chpl_text, in patterns, reader, ref args...): bool throws {
  var matched = false, position = 0;
  input.mark();
  defer if matched then input.commit(); else input.revert();
  if input.isAtEnd() then return false;
  for arg in args {
    const wanted = nextConversion(input, format, position, patterns);
    const found = if patterns.wantsArgument then patterns.take(input, arg)
                  else scanAs(input, wanted, reader, arg);
    if !found then return mismatch(input, format);
  }
  matched = finishScan(input, format, position, patterns);
  return matched || mismatch(input, format);
}

proc chpl_readFormatted(input, format: chpl_text): bool throws do
  return chpl_scanFormat(input, format, new noPatterns());

proc chpl_readFormatted(input, format: chpl_text, reader, ref args...): bool throws do
  return chpl_scanFormat(input, format, new noPatterns(), reader, (...args));

// A format that is known to hold a regular expression needs no `use Regex`.

proc chpl_hasPattern(param format: chpl_text) param {
  for param i in 1..<format.numBytes do
    if __primitive("byte at", format, i) == "/".toByte() {
      param before = if i > 1 && format.byte(i - 1) == "{".toByte() then i - 2 else i - 1;
      if format.byte(before) == "%".toByte() then return true;
    }
  return false;
}

proc fileReader.readf(param fmtStr: chpl_text): bool throws where chpl_hasPattern(fmtStr) {
  use RegexReader;
  return chpl_readWithPatterns(this, fmtStr);
}

proc fileReader.readf(param fmtStr: chpl_text, ref args...): bool throws
where chpl_hasPattern(fmtStr) {
  use RegexReader;
  return chpl_readWithPatterns(this, fmtStr, (...args));
}
