// A procedure cannot return from inside a parallel loop.
proc f() { forall i in 1..3 do return; }
f();
