// A module named by a 'use' is initialised even if the procedure that holds the 'use' is never called.
module Registry {
  var plugins = 0;
}
module Plugin {
  use Registry;
  plugins += 1;
}
module moduleOrder {
  use Registry;
  proc neverCalled() { use Plugin; }
  proc main() { writeln("plugins: ", plugins); }
}
