// The elements of a literal have no common type.
var A = [1, "two"];
