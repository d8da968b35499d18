// A file belongs to the node that opened it, and any node may use it.
use IO;

var notes = openTempFile();
var own = notes.writer();
own.writeln("from 0");
on Locales[1] {
  own.writeln("from ", here.id);
  own.close();
  var more = notes.writer(region = notes.size..);
  more.writeln("and more");
}

var first = notes.reader();
on Locales[2] {
  writeln(first.readLine(stripNewline = true));
  for line in notes.reader().lines(stripNewline = true) do writeln("[", line, "]");
}
writeln(notes.size);
