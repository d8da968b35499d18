// Each locale gets the lines that start in its share of the file's bytes.
use IO;
const f = openTempFile();
{
  const writer = f.writer();
  for i in 10..19 do writer.writeln(i);
}
var readers: [10..19] int;
forall line in f.reader().lines(stripNewline = true, targetLocales = Locales) with (ref readers) do
  readers[line: int] += 1 + here.id;
writeln(readers);
