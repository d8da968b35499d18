// An `out` formal starts from its default value, and formals are written back in order.
proc start(out x: int = 200) { x += 1; }
proc both(inout a: int, inout b: int) { a = 1; b = 2; }
var n: int;
start(n);
write(n, " ");
both(n, n);
writeln(n);
