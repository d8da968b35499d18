// A copy in a branch that returns is a move, whatever mentions the variable after that branch.
record counted {
  var copies: int;
  proc init=(other: counted) { copies = other.copies + 1; }
}

proc copiesMade(early: bool) {
  var original: counted;
  if early {
    var moved = original;
    return moved.copies;
  }
  var copied = original;
  return copied.copies + original.copies;
}

writeln(copiesMade(true), " ", copiesMade(false));
