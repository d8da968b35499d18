// Regular expressions on a reader, which reads no further ahead than the outcome depends on.

use IO, IOChannel, IOScan, Regex, RegexEngine;

// Beyond this, what is searched doubles each time, so that all the attempts take linear time.
private param shortRun = 1 << 16;

// Searches from `from` bytes after the cursor, from which the offsets of the result count too.
// It stops reading once it has well over `most` bytes. Returns how many it has.
private proc search(input, const ref re: regex(?), ref found: chpl_matcher, from = 0,
                    anchor = chpl_anchor.nowhere, most = max(int)) throws {
  var size: int;
  on input {
    var matcher = new chpl_matcher(re, found.spans.size / 2 - 1);
    size = input.filled - input.cursor;
    while size - shortRun <= most &&
          !matcher.isSettled(new chpl_loan(input.view(size)), from, anchor) &&
          input.available(if size < shortRun then size + 1 else 2 * size) > size do
      size = input.filled - input.cursor;
    matcher.find(new chpl_loan(input.view(size)), from, anchor);
    for i in 0..<matcher.spans.size do found.spans[i] = matcher.spans[i];
  }
  if input.failure != 0 then
    throw createSystemError(input.failure, "while matching a regex" + input.whereFrom());
  return size;
}

// It goes back in the buffer if it can, and otherwise in the file.
private proc moveTo(input, offset: int) throws {
  if offset >= input.offset then input.pass(offset - input.offset);
  else if offset >= input.base then input.cursor = offset - input.base;
  else if input.source != nil && input.source!.hasOffsets && input.latestMark == nil then
    input.restart(offset, input.limit);
  else throw createSystemError(POSIX.ESPIPE, "in going back to a match" + input.whereFrom());
}

// Sets `arg` from a match that is in the buffer.
private proc capture(input, m: regexMatch, ref arg) throws {
  const start = if m.matched then m.byteOffset: int - input.base else 0;
  const text = new bytes(input.buffer.address(start), m.numBytes, false);
  // `readf` comes here with each of its arguments, whatever their conversions.
  if isPrimitiveValue(arg) || isEnum(arg) || arg.type == regexMatch ||
     __primitive("call resolves", ":", "", arg.type) then
    try {
      chpl_capture(arg, m, text.chpl_between(0, m.numBytes));
      return;
    } catch { }
  throw createSystemError(POSIX.EINVAL, "a match cannot be read as " + arg.type: string +
                                        input.whereFrom(m.byteOffset: int));
}

// Each of these leaves the reader at the start of the match, or else at the end of its input.

proc fileReader.search(re: regex(?)): regexMatch throws {
  var matcher = new chpl_matcher(re);
  return goToMatch(chpl_hold().input, re, matcher)(0);
}

proc fileReader.search(re: regex(?), ref captures...?k): regexMatch throws {
  const source = chpl_hold();
  var matcher = new chpl_matcher(re, k);
  const found = goToMatch(source.input, re, matcher, k);
  if found(0).matched then
    for param i in 0..<k do capture(source.input, found(i + 1), captures(i));
  return found(0);
}

private proc goToMatch(input, const ref re, ref matcher, param groups = 0, from = 0) throws {
  const size = search(input, re, matcher, from), found = matcher.groups(groups, input.offset);
  if found(0).matched {
    input.skip(matcher.start());
  } else {
    input.skip(size);
    while !input.isAtEnd() do input.skip(input.available(shortRun));
  }
  return found;
}

// It goes on after each match, or from wherever the loop's body has read to, if that is further.
iter fileReader.matches(re: regex(?), param captures = 0, maxmatches: int = max(int)) {
  const source = try! chpl_hold(), input = source.input, pattern = re;
  var matcher = new chpl_matcher(pattern, captures), from = 0;
  for count in 1..maxmatches {
    const found = try! goToMatch(input, pattern, matcher, captures, from);
    if !found(0).matched then break;
    yield found;
    const start = found(0).byteOffset: int, end = max(start + found(0).numBytes, input.offset);
    // `^` and `\b` look at the byte before the next search, which passes over an empty match.
    const before = max(end - 1, start, input.base);
    try! moveTo(input, if count == maxmatches then end else before);
    from = max(end, start + 1) - before;
  }
}

// Leaves the reader just after the match.
proc fileReader.extractMatch(m: regexMatch, ref arg) throws {
  const source = chpl_hold(), input = source.input, start = m.byteOffset: int;
  if m.matched && arg.type != regexMatch {
    moveTo(input, start);
    if input.available(m.numBytes) < m.numBytes then
      throw new UnexpectedEofError("in fileReader.extractMatch" + input.whereFrom());
    input.skip(m.numBytes);
  }
  capture(input, m, arg);
}

// Separators

// Takes up to the separator, which it may also pass over, and may also keep.
private proc takeUntil(input, const ref separator: regex(?), ref text, maxSize: int, passes: bool,
                       keeps: bool) throws {
  if input.isAtEnd() {
    text = "": text.type;
    return false;
  }
  var matcher = new chpl_matcher(separator);
  const most = if maxSize < 0 || maxSize > max(int) / 4 then max(int) else 4 * maxSize;
  search(input, separator, matcher, most = most);
  var start = matcher.start(), end = matcher.end();
  if start < 0 {
    end = input.sizeOfNext(text.type, if most == max(int) then most else maxSize + 1);
    start = end;
  }
  const found = input.textOf(text.type, if keeps then end else start);
  if maxSize >= 0 && found.size > maxSize then
    throw new BadFormatError("no separator within " + maxSize: string + " characters");
  text = found;
  input.skip(if passes then end else start);
  return true;
}

proc fileReader.readThrough(separator: regex(string), ref s: string, maxSize = -1,
                            stripSeparator = false): bool throws do
  return takeUntil(chpl_hold().input, separator, s, maxSize, true, !stripSeparator);

proc fileReader.readThrough(separator: regex(bytes), ref b: bytes, maxSize = -1,
                            stripSeparator = false): bool throws do
  return takeUntil(chpl_hold().input, separator, b, maxSize, true, !stripSeparator);

proc fileReader.readThrough(separator: regex(?t), maxSize = -1, stripSeparator = false): t throws {
  var text: t;
  if !readThrough(separator, text, maxSize, stripSeparator) then
    throw new EofError("in fileReader.readThrough");
  return text;
}

proc fileReader.readTo(separator: regex(string), ref s: string, maxSize = -1): bool throws do
  return takeUntil(chpl_hold().input, separator, s, maxSize, false, false);

proc fileReader.readTo(separator: regex(bytes), ref b: bytes, maxSize = -1): bool throws do
  return takeUntil(chpl_hold().input, separator, b, maxSize, false, false);

proc fileReader.readTo(separator: regex(?t), maxSize = -1): t throws {
  var text: t;
  if !readTo(separator, text, maxSize) then throw new EofError("in fileReader.readTo");
  return text;
}

// `readf`

// Matches the `%/.../` conversions of a format, and gives their groups to the arguments in turn.
record chpl_patterns {
  // After `%/*/`, the next argument is the regex.
  var wantsRegex: bool;
  var spans: parcel(int);
  var base, given, groups: int;

  proc wantsArgument do return wantsRegex || given < groups;

  // `position` is just after the first slash. False if the input does not match.
  proc ref start(input, format: chpl_text, ref position: int): bool throws {
    proc isAt(sign: string) do
      return position < format._size && format.chpl_byte(position) == sign.toByte();
    const first = position;
    while position < format._size && !isAt("/") do position += if isAt("\\") then 2 else 1;
    if !isAt("/") then throw new IllegalArgumentError("readf's '%/' has no closing '/'");
    const pattern = format.chpl_between(first, position), flagsStart = position + 1;
    do position += 1; while isAt("i") || isAt("m") || isAt("s") || isAt("U");
    const flags = format.chpl_between(flagsStart, position);
    proc has(flag: string) do return flags.contains(flag: format.type);
    wantsRegex = pattern == "*";
    if wantsRegex then return true;
    return match(input, new regex(pattern, ignoreCase = has("i"), multiLine = has("m"),
                                  dotAll = has("s"), nonGreedy = has("U")));
  }

  proc ref match(input, const ref re: regex(?)): bool throws {
    var matcher = new chpl_matcher(re, re._groups);
    search(input, re, matcher, anchor = chpl_anchor.start);
    if matcher.start() < 0 then return false;
    (base, given, groups) = (input.offset, 0, re._groups);
    spans = matcher.spans;
    input.skip(matcher.end());
    return true;
  }

  proc ref take(input, ref arg): bool throws {
    if wantsRegex != isSubtype(arg.type, regex) then
      throw new IllegalArgumentError("readf takes a regex for each '%/*/', and for nothing else");
    if isSubtype(arg.type, regex) {
      wantsRegex = false;
      return match(input, arg);
    } else {
      given += 1;
      const start = spans[2 * given], size = spans[2 * given + 1] - start;
      capture(input, new regexMatch(start >= 0, if start < 0 then -1 else base + start, size), arg);
      return true;
    }
  }
}

// Where this module is used, the `where` puts these before those that know no regular expressions.

proc fileReader.readf(fmtStr: string): bool throws where true do
  return chpl_readWithPatterns(this, fmtStr);
proc fileReader.readf(fmtStr: bytes): bool throws where true do
  return chpl_readWithPatterns(this, fmtStr);

proc fileReader.readf(fmtStr: string, ref args...): bool throws where true do
  return chpl_readWithPatterns(this, fmtStr, (...args));
proc fileReader.readf(fmtStr: bytes, ref args...): bool throws where true do
  return chpl_readWithPatterns(this, fmtStr, (...args));

proc readf(fmt: string): bool throws where true do return stdin.readf(fmt);
proc readf(fmt: string, ref args...): bool throws where true do return stdin.readf(fmt, (...args));

proc chpl_readWithPatterns(reader, format: chpl_text): bool throws do
  return chpl_scanFormat(reader.chpl_hold().input, format, new chpl_patterns());

proc chpl_readWithPatterns(reader, format: chpl_text, ref args...): bool throws do
  return chpl_scanFormat(reader.chpl_hold().input, format, new chpl_patterns(),
                         reader.withDeserializer(defaultDeserializer), (...args));
