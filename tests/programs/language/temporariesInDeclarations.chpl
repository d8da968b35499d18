// A temporary in a declaration lasts to the end of the block; any other, to that of its statement.
use CTypes;

record noisy {
  var name: string;
  proc deinit() do writeln(name, " ends");
}

proc lengthOf(n: noisy) do return n.name.size;

{
  const length = lengthOf(new noisy("declared"));
  const text = ("ab" * 20).c_str();
  lengthOf(new noisy("stated"));
  writeln(length, " ", ("cd" * 20).size, " ", text[39]);
}
