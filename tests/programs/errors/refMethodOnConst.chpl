// A method that changes its record cannot be called on a constant.
record R { var x: int; proc ref bump() { x += 1; } }
const r = new R();
r.bump();
