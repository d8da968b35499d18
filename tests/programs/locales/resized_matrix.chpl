// A slice of a distributed matrix keeps its elements when the matrix is resized.
use BlockDist;

var D = blockDist.createDomain({0..5, 0..5});
var A = [(i, j) in D] 10 * i + j;
ref Middle = A[2..3, 3..4];
D = {1..3, 2..4};
writeln(A);
Middle = -Middle;
D = {2..4, 3..5};
writeln(A);
