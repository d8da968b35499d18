// A branch that ends in `return` may leave by `break` or `continue` first. The variable is then
// still in use, so a copy of it in that branch stays a copy.
config const taken = true;

record counted {
  var copies: int;
  proc init=(other: counted) { copies = other.copies + 1; }
}

proc breaks() {
  var original: counted;
  for param i in 1..2 {
    if taken {
      var copied = original;
      writeln(copied.copies);
      if taken then break;
      return;
    }
  }
  writeln(original.copies);
}

proc continues() {
  do {
    var original: counted;
    if taken {
      var copied = original;
      writeln(copied.copies);
      if taken then continue;
      return;
    }
  } while original.copies > 0;
}

breaks();
continues();
