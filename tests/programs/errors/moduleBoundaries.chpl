// A module sees another's names, its parent's too, only by a `use` or an `import`.
module Other { var y = 2, twice = 1; }
module Outer {
  var x = 1;
  module Inner {
    import Other.twice;
    var twice = 2;
    writeln(x);
    writeln(twice);
  }
  proc main() { use Inner; writeln(Other.y); }
}
