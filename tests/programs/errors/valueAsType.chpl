// A value is not a type.
var n = 1;
var x: n;
