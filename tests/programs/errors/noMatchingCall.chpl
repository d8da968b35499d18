// No overload takes these arguments.
proc f(x: int) { }
proc f(x: int, y: int) { }
f("text");
