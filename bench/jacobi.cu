// The least that a CUDA programmer writes for jacobi.chpl. compile.py times nvcc on it.
#include <cstdio>
__global__ void fill(int n, double *a) { int i = blockIdx.x * 256 + threadIdx.x + 1; if (i <= n) a[i] = i % 101; }
__global__ void step(int n, const double *a, double *b) { int i = blockIdx.x * 256 + threadIdx.x + 1; if (i <= n) b[i] = 0.33333 * (a[i - 1] + a[i] + a[i + 1]); }
int main() {
  const int n = 10000; double *a, *b, sum = 0; static double result[n + 2];
  cudaMalloc(&a, sizeof result); cudaMalloc(&b, sizeof result); cudaMemset(a, 0, sizeof result); cudaMemset(b, 0, sizeof result); fill<<<40, 256>>>(n, a);
  for (int t = 0; t < 6000; t++) { step<<<40, 256>>>(n, a, b); step<<<40, 256>>>(n, b, a); }
  cudaMemcpy(result, a, sizeof result, cudaMemcpyDeviceToHost); for (double x : result) sum += x; printf("checksum %.12e\n", sum);
}
