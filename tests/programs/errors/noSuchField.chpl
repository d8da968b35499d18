// A record lacks the field.
record R { var x: int; }
var r: R;
writeln(r.y);
