// `--main-module` chooses between modules that have a `main`.
module First { proc main() { writeln("first"); } }
module Second { proc main() { writeln("second"); } }
