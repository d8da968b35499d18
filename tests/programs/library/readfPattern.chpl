// A format that is written out may hold a regular expression without `use Regex`.
use IO;

var key: string, value: real;
const r = openStringReader("time step = 0.5\nend = 2\n");
while r.readf("%/([^=]*) =/ %r\n", key, value) do writeln(key, ": ", value);
