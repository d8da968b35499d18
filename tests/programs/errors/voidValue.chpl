// A procedure that returns nothing is used as a value.
proc f() { }
var x = f();
