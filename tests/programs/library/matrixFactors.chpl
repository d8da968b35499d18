// What the package computes, for each type of element, and what it refuses.
use LinearAlgebra;

const A = Matrix([0.0, 2, 1], [4.0, 1, -1], [2.0, 3, 5]);
writeln(solve(A, [-1.0, -1, 11]), "; ", det(A), "; ", lu(A)(1), "; ", svd(A)(1));
writeln(norm(dot(A, inv(A)) - eye(3)) < 1e-14, " ", det(Matrix([1, 2], [2, 4])));

const H = Matrix([4.0 + 0i, 2.0i], [0.0 - 2i, 5.0 + 0i]);
writeln(cholesky(H, lower = false).equals(Matrix([2.0 + 0i, 1.0i], [0.0 + 0i, 2.0 + 0i])));
writeln(eigvalsh(Matrix([2, 1], [1, 2], eltType = real(32))));

const Turn = Matrix([0.0, -1], [1.0, 0]), (values, vectors) = eig(Turn, right = true);
writeln(abs(values.im), " ",
        norm(dot(Matrix(Turn, complex), vectors) - dot(vectors, diag(values))) < 1e-14);
writeln(expm(Turn));
writeln(leastSquares(Matrix([1.0, 0], [1.0, 1], [1.0, 2]), [1.0, 2, 4]));

try {
  svd(Matrix([1.0, nan], [0.0, 1]));
} catch e: LinearAlgebraError {
  writeln(e.message());
}
solve(Matrix([1.0, 2], [2.0, 4]), [1.0, 1]);
