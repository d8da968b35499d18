// The calls of the package `regex`. That compiles a pattern when a thread first gives it one.

public use ChapelParcel;

// Text as the package takes it, which starts like a parcel. Only another node's text is copied.
record chpl_loan {
  var data: chpl_cString;
  var size: int;
  var copy: parcel(uint(8));

  proc init(const ref text: chpl_text) {
    data = text._data;
    size = text._size;
    init this;
    if __primitive("node of", data) == __primitive("node") then return;
    copy = new parcel(text);
    data = copy.address;
  }
}

private extern proc chpl_regex_check(const ref pattern: chpl_loan, options: int,
                                     ref problem: parcel(uint(8))): int;
private extern proc chpl_regex_find(const ref pattern: chpl_loan, options: int,
                                    const ref text: chpl_loan, start: int, anchor: int,
                                    ref spans: parcel(int));
private extern proc chpl_regex_is_settled(const ref pattern: chpl_loan, options: int,
                                          const ref text: chpl_loan, start: int, anchor: int): int;
private extern proc chpl_regex_replace(const ref pattern: chpl_loan, options: int,
                                       const ref text: chpl_loan, const ref replacement: chpl_loan,
                                       most: int, ref result: parcel(uint(8))): int;

enum chpl_anchor { nowhere = 0, start, both }

// The number of groups, or -1 and the `problem`.
proc chpl_checkPattern(pattern: chpl_text, options: int, ref problem: string) {
  var reason: parcel(uint(8));
  const groups = chpl_regex_check(new chpl_loan(pattern), options, reason);
  problem = reason.toString();
  return groups;
}

// Searches with one regex, which must outlive it, and holds the latest match.
record chpl_matcher {
  const pattern: chpl_loan;
  const options: int;
  // The start and the end of the match, and then of each group. They are -1 if it did not match.
  var spans: parcel(int);

  proc init(const ref re, groups = 0) {
    pattern = new chpl_loan(re._pattern);
    options = re.chpl_options;
    spans = new parcel(int, 2 * groups + 2);
  }

  proc start(group = 0) do return spans[2 * group];
  proc end(group = 0) do return spans[2 * group + 1];

  proc ref find(const ref text: chpl_loan, from = 0, anchor = chpl_anchor.nowhere) {
    chpl_regex_find(pattern, options, text, from, anchor: int, spans);
    return start() >= 0;
  }

  // Whether `find` would give the same however the text went on.
  proc isSettled(const ref text: chpl_loan, from: int, anchor: chpl_anchor) do
    return chpl_regex_is_settled(pattern, options, text, from, anchor: int) != 0;

  proc replace(text: chpl_text, replacement: text.type, most: int) {
    var result: parcel(uint(8));
    const count = chpl_regex_replace(pattern, options, new chpl_loan(text),
                                     new chpl_loan(replacement), most, result);
    if count < 0 then halt(result.toString());
    const data = chpl_copyBytes(result.address, result.size);
    return (chpl_wrap(text.type, data, result.size, true), count);
  }
}
