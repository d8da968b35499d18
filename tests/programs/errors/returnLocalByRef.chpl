// A reference to a local variable would dangle.
proc f() ref { var x = 1; return x; }
writeln(f());
