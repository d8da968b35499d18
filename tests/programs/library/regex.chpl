// Regular expressions over strings and bytes.
use Regex;

const pair = new regex("(\\w+)=(\\d+)?");
var name: string, number = 7, place: regexMatch;
writeln(pair.search("é size=12", name, number), " ", name, " ", number);
writeln(pair.match("n=", place, number), " ", place, " ", number);
writeln(pair.match(" n=1"), " ", !pair.fullMatch("n=1 "));
writeln(new regex("a|ab").fullMatch("ab").numBytes, " ", new regex("a|ab").search("ab").numBytes);

const line = "a=1, b=, c=3";
for (all, key, value) in pair.matches(line, 2, maxMatches = 2) do
  writeln(line[all], " ", line[key], " ", value.matched);
writeln(for (m,) in new regex("x*").matches("éx") do m.byteOffset: int);
writeln("|".join(line.split(new regex("(,) *"), 1)), " ", "|".join(new regex("").split("aé")));
writeln(line.replaceAndCount(pair, "\\2\\\\\\1", 2), " ", "abxd".replace(new regex("x*"), "-"));
writeln(line.find(new regex("b")), " ", line.startsWith(pair), " ", line.contains(new regex("z")));
writeln(b"a\xffb".replace(new regex(b"[\x80-\xff]"), b"?"), " ",
        "aéb".replace(new regex("."), "?"));

proc show(re, text) do write("<", text[re.search(text)], ">");
show(new regex("É+", ignoreCase = true), "céÉ");
show(new regex("^b$", multiLine = true), "a\nb\nc");
show(new regex("a.*", nonGreedy = true), "abc");
show(new regex("a.b", literal = true), "axb a.b");
write(new regex("a.b", dotAll = true).match("a\nb").matched);
writeln("|".join(new regex("(,)", noCapture = true).split("a,b")));

// What RE2 reads in a way of its own.
for pattern in ["\\w+", "[[&&]+", "a{,2}", "\\Q{,\\E\\062", "\\p{^Latin}\\<"] do
  show(new regex(pattern), "éx [&a{,2}<");
writeln();

for (pattern, posix) in [("(a", false), ("a**", false), ("(a)\\1", false), ("\\d", true)] {
  try {
    writeln(new regex(pattern, posix));
  } catch e: BadRegexError {
    writeln(e.message());
  }
}

var copy: regex(string);
copy = pair;
on Locales[numLocales - 1] do writeln(copy, " ", copy: string, " ", line.replace(copy, "\\1"));
