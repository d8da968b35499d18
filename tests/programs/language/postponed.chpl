// A param, a type and a ref may get their values after their declarations.
param size;
type element;
if numBits(int) == 64 { size = 3; element = real; } else { size = "no"; element = string; }
var parts: size * element;
writeln(parts);

var target = 1;
ref alias: int;
alias = target;
alias = 2;
proc show() do writeln(alias, " ", target);
show();

proc inProcedure(param wide) {
  param bits: int;
  if wide then bits = 64; else bits = 8;
  var A: [1..2] int(bits);
  const ref last;
  last = A[2];
  A[2] = 7;
  writeln(last, ": ", last.type: string);
}
inProcedure(true);
inProcedure(false);
