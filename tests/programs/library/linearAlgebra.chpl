// Products and parts, whatever the bounds. A product of 13 rows and 9 columns ends within a tile.
use LinearAlgebra, LinearAlgebra.Sparse;

const A = [(i, j) in {1..2, 0..4 by 2}] 3 * i - j, x = Vector(1, -1, 2);
writeln(dot(A, x), "; ", dot([2, 1], A), "; ", x.dot(x), "; ", cross(x, Vector(0, 1, 0)));
const G = dot(A, A.T);
writeln(G, "\n", G.domain, " ", trace(matPow(G, 3)), " ", isSymmetric(G), " ", isTriu(G));
writeln(tril(A), "\n", diag(A, 1), "\n", kron(eye(2, int), A).shape);
writeln(norm(A, normType.norm1), " ", norm(A, normType.normInf), " ", norm(Vector(3.0, 4)));

const L = [(i, k) in {1..13, 1..300}] (i + k) % 7, R = [(k, j) in {0..<300, 2..10}] k * j % 5;
const P = dot(L, R);
writeln(&& reduce [(i, j) in P.domain] P[i, j] == + reduce (L[i, ..] * R[.., j]));

const S = CSRMatrix((2, 3), [5, 1, 2], [2, 0, 1], [0, 2, 3]);
writeln(Matrix(S), "\n", dot(S, x), "; ", dot([1, 1], S), "\n", dot(S, S.T), dot(A, S.T));
