// A constant field cannot be assigned after initialisation.
record R { const x: int; }
var r: R;
r.x = 1;
