// Reading, changing and writing TOML documents.
use IO, TOML;

const deck = parseToml("""
title = "a \"b\"\tc"
pi = 3.141592653589793
size = 0x1_0
at = 1979-05-27T07:32:00.5-08:00
[mesh."v1.0"]
cells = [[1, 2], [], {day = 2000-02-29}]
[[probe]]
when = 06:30:00
[[probe]]
on = true
""");

writeln(deck.A.keysToArray());
writeln(deck["title"]!.s.size, " ", deck["at"]!.dt.hour, " ", deck["probe"]!.arr[1]!["on"]!.boo);
const cells = deck['mesh."v1.0".cells']!;
writeln(cells.tomlType, " ", cells.tag, " ", cells.arr[0]!.toString());
writeln(deck["absent"] == nil, " ", deck.pathExists("absent"), " ", deck.pathExists("pi.x"));

const copy = new shared Toml(deck);
on Locales[numLocales - 1] {
  copy.set("size", 1e6);
  copy.set("out.format.name", "vtk");
  copy["title"] = new shared Toml([new shared Toml(1), new shared Toml("x")]);
}
write(copy);
writeln(deck["size"]!.i, " ", deck["title"]!.toString());
parseToml(openBytesReader(b"\xEF\xBB\xBFn = [1]\r\n[t]\r\ns = 'é'")).writeJSON(stdout);

for bad in ["a = 1\n\na = 2", "a = 1\nb = 9223372036854775808", "a = [1,\n2"] {
  try {
    parseToml(bad);
  } catch e: TomlError {
    writeln(e.message().partition(":")(0));
  }
}
try {
  writeln(deck["no.such"]);
} catch e: TomlError {
  writeln(e.message());
}
