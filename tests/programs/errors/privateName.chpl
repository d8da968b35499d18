// A private name cannot be reached from another module.
module A { private var x = 1; }
module Main { import A; proc main() { writeln(A.x); } }
