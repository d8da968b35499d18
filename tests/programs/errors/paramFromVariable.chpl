// A param needs a value that is known at compile time.
var n = 1;
param p = n;
