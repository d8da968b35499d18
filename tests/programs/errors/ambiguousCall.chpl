// Each overload is better for one argument.
proc f(x: int, y: real) { }
proc f(x: real, y: int) { }
f(1, 1);
