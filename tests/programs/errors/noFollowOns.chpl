// What relies on a failed declaration, condition or check is not blamed as well.
param verbose = undecided;
if verbose then compilerError("dead unless verbose");

proc half(x) {
  if !isIntegral(x) then compilerError("'half' needs an integer");
  return x >> 1;
}
const h = half(2.5);
writeln(h.whatever);

var late;
late = nowhere;
writeln(late);

record broken { var field: nonsense; }
var one: broken, other = new broken();
writeln(one.field, other.field);
