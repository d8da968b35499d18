// A formal with the default intent is constant.
proc f(x: int) { x += 1; }
f(1);
