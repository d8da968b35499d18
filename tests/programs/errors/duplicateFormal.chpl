// Two formals of one name.
proc f(x: int, x: int) { }
f(1, 2);
