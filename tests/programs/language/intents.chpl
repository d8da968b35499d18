// Each intent copies in, copies out or aliases as the specification says.
proc byIn(in x: int) { x += 1; return x; }
proc byOut(out x: int) { x += 5; }
proc byInout(inout x: int) { x *= 2; }
proc byRef(ref x: int) { x += 3; }

var n = 1;
writeln(byIn(n), " ", n);
byOut(n); writeln(n);
byInout(n); writeln(n);
byRef(n); writeln(n);

proc watch(inout x: int) { x = 0; writeln(n); }
watch(n); writeln(n);
proc alias(const ref x: int, const in y: int, z: int) { n = 7; writeln((x, y, z)); }
alias(n, n, n);

var A = [1, 2, 3];
proc scribble(in B: [] int) { B[0] = 9; writeln(B); }
scribble(A); writeln(A);
proc double(ref B: [] int) { B *= 2; }
double(A); double(A[1..]); writeln(A);
proc fill(out B: [0..2] int) { B[1] = 4; }
fill(A); writeln(A);
proc bump(inout B: [] int) { B += 1; }
bump(A); writeln(A);
byInout(A[1]); byOut(A[2]); writeln(A);

proc greet(inout s: string, out length: int) { s += "!"; length = s.size; }
var s = "hi";
greet(s, n); writeln(s, n);

proc first(ref B: [] int) ref do return B[0];
first(A) = 42; first(A) += 1; writeln(A);
ref last = A[2];
last = -1; writeln(A);
n <=> A[1]; writeln(n, " ", A);
