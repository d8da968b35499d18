// A call reads a module-level array before its declaration has run.
proc f() do return A.size;
writeln(f());
var A: [1..3] int;
