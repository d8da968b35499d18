// Regular expressions in RE2's syntax, over strings or bytes.

public use RegexReader;
use IO, RegexEngine;

class BadRegexError: Error {
  var msg: string;

  proc init(msg: string) do this.msg = msg;

  override proc message() do return msg;
}

record regexMatch {
  var matched: bool;
  var byteOffset: byteIndex;
  var numBytes: int;

  inline proc chpl_cond_test_method() do return matched;
}

inline operator !(m: regexMatch) do return !m.matched;

proc string.this(m: regexMatch) do
  return try! if m.matched then this[m.byteOffset..#m.numBytes] else "";

proc bytes.this(m: regexMatch) do
  return if m.matched then this[m.byteOffset: int..#m.numBytes] else b"";

// `base` is the offset of the text that was searched.
proc chpl_matcher.group(number = 0, base = 0) do
  return if start(number) < 0 then new regexMatch(false, -1, 0)
         else new regexMatch(true, base + start(number), end(number) - start(number));

proc chpl_matcher.groups(param count: int, base = 0) {
  var all: (count + 1) * regexMatch;
  for number in 0..count do all(number) = group(number, base);
  return all;
}

// Sets `capture` to the match, or to what its `text` casts to, or else to a default value.
proc chpl_capture(ref capture: ?t, m: regexMatch, text: bytes) throws {
  if t == regexMatch {
    capture = m;
  } else {
    var default: t;
    capture = default;
    if m.matched then capture = if t == bytes then text else text.decode(): t;
  }
}

record regex {
  type exprType;
  var _pattern: exprType;
  // A bit for each option, in the order of the initializer's formals.
  var _flags: int;
  var _groups: int;

  proc init(type exprType) do this.exprType = exprType;

  proc init(pattern: ?t, posix = false, literal = false, noCapture = false, ignoreCase = false,
            multiLine = false, dotAll = false, nonGreedy = false) throws
  where t == string || t == bytes {
    exprType = t;
    _pattern = pattern;
    init this;
    for (flag, bit) in zip((posix, literal, noCapture, ignoreCase, multiLine, dotAll, nonGreedy),
                           0..) do
      _flags |= flag: int << bit;
    chpl_compile();
  }

  proc chpl_options do return 2 * _flags + (exprType == string): int;

  proc ref chpl_compile() throws {
    var problem: string;
    const groups = chpl_checkPattern(_pattern, chpl_options, problem);
    _groups = max(groups, 0);
    if groups >= 0 then return;
    const shown = (_pattern: bytes).decode(decodePolicy.replace);
    throw new BadRegexError(problem + " when compiling regex '" + shown + "'");
  }

  proc search(text: exprType): regexMatch do return first(this, text, chpl_anchor.nowhere);
  proc match(text: exprType): regexMatch do return first(this, text, chpl_anchor.start);
  proc fullMatch(text: exprType): regexMatch do return first(this, text, chpl_anchor.both);

  proc search(text: exprType, ref captures...?k): regexMatch do
    return first(this, text, chpl_anchor.nowhere, (...captures));
  proc match(text: exprType, ref captures...?k): regexMatch do
    return first(this, text, chpl_anchor.start, (...captures));
  proc fullMatch(text: exprType, ref captures...?k): regexMatch do
    return first(this, text, chpl_anchor.both, (...captures));

  iter matches(text: exprType, param numCaptures = 0, maxMatches: int = max(int)) {
    // The loop's body may assign to either.
    const re = this, whole = text, near = new chpl_loan(whole);
    var matcher = new chpl_matcher(re, numCaptures), from = 0;
    for 1..maxMatches {
      if !matcher.find(near, from) then break;
      yield matcher.groups(numCaptures);
      from = max(matcher.end(), matcher.start() + 1);
    }
  }

  // The pieces between the matches, and after each but the last, the groups of its match.
  iter split(text: exprType, maxsplit: int = 0) {
    const re = this, whole = text, near = new chpl_loan(whole);
    var matcher = new chpl_matcher(re, _groups), from = 0, done = 0;
    for 1..(if maxsplit == 0 then max(int) else maxsplit) {
      if !matcher.find(near, from) then break;
      yield whole[new regexMatch(true, done, matcher.start() - done)];
      for number in 1..re._groups do yield whole[matcher.group(number)];
      (done, from) = (matcher.end(), max(matcher.end(), matcher.start() + 1));
    }
    yield whole[new regexMatch(true, done, whole.numBytes - done)];
  }

  // Chapel's own form has no room for the options, but that of any other serializer has.
  proc serialize(writer, ref serializer) throws {
    if serializer.type == defaultSerializer {
      writer.write('new regex("', _pattern, '")');
    } else {
      var fields = serializer.startRecord(writer, "regex", 2);
      fields.writeField("pattern", _pattern);
      fields.writeField("flags", _flags);
      fields.endRecord();
    }
  }

  proc ref deserialize(reader, ref deserializer) throws {
    var found: this.type;
    if deserializer.type == defaultDeserializer {
      reader.readLiteral('new regex("');
      reader.readTo('")': exprType, found._pattern);
      reader.readLiteral('")');
    } else {
      var fields = deserializer.startRecord(reader, "regex");
      fields.readField("pattern", found._pattern);
      fields.readField("flags", found._flags);
      fields.endRecord();
    }
    found.chpl_compile();
    this = found;
  }
}

operator :(x: regex(?exprType), type t: exprType) do return x._pattern;

private proc first(const ref re: regex(?), text: chpl_text, anchor: chpl_anchor) {
  var matcher = new chpl_matcher(re);
  matcher.find(new chpl_loan(text), 0, anchor);
  return matcher.group();
}

private proc first(const ref re: regex(?), text: chpl_text, anchor: chpl_anchor, ref captures...) {
  var matcher = new chpl_matcher(re, captures.size);
  matcher.find(new chpl_loan(text), 0, anchor);
  // One of the captures may be the text itself.
  var parts: captures.size * bytes;
  const all = new bytes(text._data, text._size, false);
  for i in 0..<captures.size do
    if matcher.start(i + 1) >= 0 then
      parts(i) = all.chpl_between(matcher.start(i + 1), matcher.end(i + 1));
  for param i in 0..<captures.size {
    // What cannot be cast leaves a default value.
    try { chpl_capture(captures(i), matcher.group(i + 1), parts(i)); } catch { }
  }
  return matcher.group();
}

// The methods of `string` and `bytes`

proc chpl_text.find(pattern: regex(this.type)): byteIndex do
  return pattern.search(this).byteOffset;

proc chpl_text.contains(pattern: regex(this.type)): bool do return pattern.search(this).matched;
proc chpl_text.startsWith(pattern: regex(this.type)): bool do return pattern.match(this).matched;

iter chpl_text.split(sep: regex(this.type), maxsplit: int = 0) {
  for piece in sep.split(this, maxsplit) do yield piece;
}

proc chpl_text.replace(pattern: regex(this.type), replacement: this.type, count = -1) do
  return this.replaceAndCount(pattern, replacement, count)(0);

proc chpl_text.replaceAndCount(pattern: regex(this.type), replacement: this.type, count = -1) {
  const matcher = new chpl_matcher(pattern);
  return matcher.replace(this, replacement, if count < 0 then max(int) else count);
}
