// Each locale keeps its part by columns, and products take distributed operands.
use BlockDist, LinearAlgebra, LinearAlgebra.Sparse;

const Box = {1..4, 1..3};
const Parent = Box dmapped new blockDist(Box, sparseLayoutType = cscLayout);
var D: sparse subdomain(Parent);
D += [(4, 1), (1, 3), (2, 1), (3, 3)];
var A: [D] int;
forall (i, j) in D with (ref A) do A[i, j] = 10 * i + j;
writeln(D.localSubdomain(Locales[0]), A.rowsAndVals(1));

var Dense: [Parent] int = [(i, j) in Box] A[i, j];
writeln(dot(A, [1, 0, 2]), "; ", dot(Dense, [1, 0, 2]), "\n", dot(Dense.T, Dense));
