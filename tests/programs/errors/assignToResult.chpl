// The result of a call is not a variable.
proc f() do return 1;
f() = 2;
