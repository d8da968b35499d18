// A param converts only to a type that can hold it.
var x: uint(8) = 256;
