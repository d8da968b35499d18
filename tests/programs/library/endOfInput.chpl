// The end of the input is told apart from input that does not match.
use IO;

proc attempt(input: string, format: string) {
  const reader = openStringReader(input);
  var a, b: int;
  try { writeln(reader.readf(format, a, b)); }
  catch e: BadFormatError { writeln("bad, and '", reader.readAll(string), "' is left"); }
}

attempt("1,2", "%i,%i");
for short in ("", "  \n", "1", "1,") do attempt(short, "%i,%i");
for wrong in ("x", "1;2", "1,x") do attempt(wrong, "%i,%i");
attempt("1,2]", "%i,%i)");
try { openStringReader("b").readf("a"); } catch e: BadFormatError { writeln(e.message()); }
writeln(openStringReader("").readf("a"));

// At the end, a read of text leaves none.
const empty = openStringReader("");
var line, upTo, through = "old", raw = b"old";
writeln((empty.readLine(line), empty.readTo(",", upTo), empty.readThrough(",", through),
         empty.readLine(raw)), " ", (line + upTo + through).size + raw.size);
