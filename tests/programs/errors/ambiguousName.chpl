// Two used modules declare the same name.
module A { var x = 1; }
module B { var x = 2; }
module Main { use A, B; proc main() { writeln(x); } }
