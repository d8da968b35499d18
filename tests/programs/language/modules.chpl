// Modules initialise once, in dependency order, and `use` and `import` control what is visible.
module Base {
  writeln("Base");
  var count = 0;
  private const secret = 42;
  proc reveal() do return secret;
  proc name() do return "base";
  module Inner { const depth = 2; proc parentCount() { import super.count; return count; } }
}

module Left {
  public use Base;
  writeln("Left");
  count += 1;
  proc side() do return "left";
}

module Right {
  import Base;
  writeln("Right");
  Base.count += 10;
  proc side() do return "right";
  const secret = "right's";
}

module Outer { module Unused { writeln("never"); } }

module Main {
  use Left;
  use Right except side;
  writeln("Main");

  proc main() {
    writeln((count, reveal(), secret, side(), Right.side()));
    { use Right only side as other; writeln(other()); }
    { import Base.{name, Inner}; writeln(name(), Inner.depth, Inner.parentCount()); }
    { import Base as B; B.count = 0; writeln(count); }
    { const count = "local"; writeln(count); }
  }
}
