// Multiplies two matrices on the GPU with cuBLAS, between kernels of our own.
//
//     belfry examples/cublas.chpl -L/usr/local/cuda/lib64
use CTypes;
require "-lcublas";

config const n = 512;

// With no header, these declarations are the prototypes.
type handle = c_ptr(void);
extern "cublasCreate_v2" proc create(out blas: handle): c_int;
extern "cublasDestroy_v2" proc destroy(blas: handle): c_int;
extern "cublasDgemm_v2"
proc dgemm(blas: handle, transposeA: c_int, transposeB: c_int, m: c_int, n: c_int, k: c_int,
           const ref alpha: real, A: c_ptrConst(real), rowsA: c_int, B: c_ptrConst(real), rowsB: c_int,
           const ref beta: real, C: c_ptr(real), rowsC: c_int): c_int;

proc check(status: c_int) do if status != 0 then halt("cuBLAS failed with status ", status);

on here.gpus[0] {
  const D = {0..<n, 0..<n}, size = n: c_int;
  var A, B, C: [D] real;
  forall (i, j) in D do (A[i, j], B[i, j]) = (i + 2 * j, (i - j) % 7);
  A[0, 0] = 100;

  var blas: handle;
  check(create(blas));
  // cuBLAS takes matrices by columns, so to it these are the transposes, and it is given B first.
  check(dgemm(blas, 0, 0, size, size, size, 1.0, c_ptrToConst(B), size, c_ptrToConst(A), size,
              0.0, c_ptrTo(C), size));

  var wrong = 0;
  forall (i, j) in D with (+ reduce wrong) {
    var expected = 0.0;
    for k in 0..<n do expected += A[i, k] * B[k, j];
    wrong += C[i, j] != expected;
  }
  writeln(wrong, " of ", C.size, " elements differ; C[0, 1] = ", C[0, 1]: int);
  check(destroy(blas));
}
