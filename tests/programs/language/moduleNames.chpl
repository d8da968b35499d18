// The name of an imported or used module hides those further out.

module Units { const scale = 1000; proc name() do return "module"; }
module Shapes { record Units { proc type name() do return "record"; } }

module moduleNames {
  module Units { const scale = 1; }

  module Imports { import Units; proc scale() do return Units.scale; }
  module Uses { use Units only; proc scale() do return Units.scale; }

  // An import also hides what a `use` beside it brings in.
  module Both { import Units; use Shapes; proc name() do return Units.name(); }

  proc main() {
    writeln(Imports.scale(), " ", Uses.scale(), " ", Both.name(), " ", Units.scale);
  }
}
