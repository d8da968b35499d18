// A field that Chapel and C size differently is an error, not a wrong value.
require "shapes.h";
extern record pair { var x: real; }
var p: pair;
