// The main module comes first, and then the others of the given files, whether or not any is used.
module Idle { writeln("Idle"); }
module Outer { module Chosen { writeln("Chosen"); proc main() { writeln("main"); } } }
module Rival { proc main() { } }
