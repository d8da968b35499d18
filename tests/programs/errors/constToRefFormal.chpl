// A `ref` formal needs a variable.
proc f(ref x: int) { }
f(1);
