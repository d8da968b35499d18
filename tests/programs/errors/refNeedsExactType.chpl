// A `ref` formal allows no conversion.
proc f(ref x: int) { }
var small: int(8);
f(small);
