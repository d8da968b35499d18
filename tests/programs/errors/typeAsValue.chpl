// A type is not a value.
var x = int;
