// A variable of a generic type needs a value.
record Box { var content; }
var box: Box(?);
