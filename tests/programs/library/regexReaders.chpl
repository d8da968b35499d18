// Regular expressions on readers.
use IO, JSON, Regex;

var word: string, n: int;
const r = openStringReader("skip x=12; ab ab,  cd;rest");
writeln(r.search(new regex("(\\w)=(\\d+)"), word, n).byteOffset, " ", word, " ", n, " ",
        r.offset());
writeln(r.readThrough(new regex(";\\s*")), "|", r.readTo(new regex(",\\s*")), "|",
        r.readThrough(new regex(" +"), stripSeparator = true));
try {
  r.readTo(new regex("t"), maxSize = 3);
} catch e: BadFormatError {
  writeln("too far from ", r.offset());
}
for (m,) in r.matches(new regex("\\b\\w")) {
  r.extractMatch(m, word);
  writeln(m.byteOffset, " ", word);
}
writeln(r.offset(), " ", r.search(new regex("x")).matched);

const f = openStringReader("AB/12 7 k=3"), format = "%/[a-z]+\\/(\\d)/i%i";
var digit: int, entry = new regex("(\\w)=");
writeln(f.readf(format, digit, n), " ", digit, " ", n);
try {
  f.readf(" %i %/(\\d)/", n, digit);
} catch e: BadFormatError {
  writeln("no match from ", f.offset());
}
writeln(f.readf(" %/\\d/ %/*/%i", entry, word, n), " ", word, " ", n, " ", f.readf("%/./"));

// Matches that straddle the ends of the buffer, and one that is longer than it.
const long = openStringReader("12345 " * 100_000 + "y" * 200_000);
var total = 0;
const run = new regex("\\d+|y+");
on Locales[numLocales - 1] do
  for (m,) in long.matches(run, maxmatches = 10) do total += m.numBytes ** 2;
for (m,) in long.matches(run) do total += m.numBytes ** 2;
writeln(total);

const sent = fromJson(toJson(new regex("a+", ignoreCase = true)), regex(string));
writeln(sent.match("Aa").numBytes, " ", openStringReader('new regex("b c")').read(regex(string)));
