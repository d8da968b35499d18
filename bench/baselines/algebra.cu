// Dense and sparse linear algebra.
#include "harness.cuh"
#include <cooperative_groups.h>
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <cusparse.h>

// The Chapel source's own algorithm: plain keeps its 64-bit indices, tuned narrows them.
template <class Index> __global__ void matmulTiled(Index n, const float *a, const float *b, float *c) {
  __shared__ float tileA[256], tileB[256];
  Index tiles = n / 16, y = threadIdx.x / 16, x = threadIdx.x % 16;
  Index row = blockIdx.x / tiles * 16 + y, col = blockIdx.x % tiles * 16 + x;
  float total = 0;
  for (Index step = 0; step < tiles; step++) {
    tileA[y * 16 + x] = a[row * n + step * 16 + x];
    tileB[y * 16 + x] = b[(step * 16 + y) * n + col];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 16; k++) total += tileA[y * 16 + k] * tileB[k * 16 + x];
    __syncthreads();
  }
  c[row * n + col] = total;
}

Outcome matmul(bool tuned) {
  const int n = 4096;
  float *a = zeros<float>(n * n), *b = zeros<float>(n * n), *c = zeros<float>(n * n);
  each(n * n, DEV(i64 p) { a[p] = (p / n + 2 * (p % n)) % 5; b[p] = (3 * (p / n) + p % n) % 7; });
  double ms = timed(5, [&] {
    if (tuned) matmulTiled<int><<<n * n / 256, 256>>>(n, a, b, c);
    else matmulTiled<i64><<<n * n / 256, 256>>>(n, a, b, c);
  });
  return {sumOf(c, n * n), ms};
}

template <class T> Outcome gemm(bool tuned) {
  const int n = 4096;
  T *a = zeros<T>(n * n), *b = zeros<T>(n * n), *c = zeros<T>(n * n), one = 1, zero = 0;
  each(n * n, DEV(i64 e) { a[e] = (e / n + 2 * (e % n)) % 5, b[e] = (3 * (e / n) + e % n) % 7; });
  auto element = DEV(i64 e) {
    T sum = 0;
    for (int k = 0; k < n; k++) sum += a[e / n * n + k] * b[k * n + e % n];
    c[e] = sum;
  };
  cublasHandle_t handle;
  cublasCreate(&handle);
  const auto type = sizeof(T) == 8 ? CUDA_R_64F : CUDA_R_32F;
  const auto precision = sizeof(T) == 8 ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;
  double ms = timed(3, [&] {
    if (!tuned) return each(n * n, element);
    cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, type, n, a, type, n, &zero, c, type, n, precision,
                 CUBLAS_GEMM_DEFAULT);
  });
  return {sum(n * n, BOTH(i64 e) -> double { return double(c[e]) * (e / n % 3); }), ms};
}

Outcome hgemm(bool tuned) {
  const int n = 4096;
  __half *a = zeros<__half>(n * n), *b = zeros<__half>(n * n), *c = zeros<__half>(n * n);
  each(n * n, DEV(i64 e) { a[e] = float((e / n + 2 * (e % n)) % 5 % 2), b[e] = float((3 * (e / n) + e % n) % 7 % 2); });
  auto element = DEV(i64 e) {
    float sum = 0;
    for (int k = 0; k < n; k++) sum += float(a[e / n * n + k]) * float(b[k * n + e % n]);
    c[e] = sum;
  };
  cublasHandle_t handle;
  cublasCreate(&handle);
  const float one = 1, zero = 0;
  double ms = timed(10, [&] {
    if (!tuned) return each(n * n, element);
    cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, CUDA_R_16F, n, a, CUDA_R_16F, n, &zero, c,
                 CUDA_R_16F, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  });
  return {sum(n * n, BOTH(i64 e) -> double { return double(float(c[e])) * (e / n % 3); }), ms};
}

Outcome spmv(bool tuned) {
  const int n = 1 << 22;
  int *start = zeros<int>(n + 1);
  each(n, DEV(i64 i) { start[i + 1] = 1 + mix(i + 1) % 63; });
  size_t bytes = scratchBytes;
  check(cub::DeviceScan::InclusiveSum(scratch, bytes, start, start, n + 1));
  const int entries = fetch(start + n);
  int *column = zeros<int>(entries);
  double *value = zeros<double>(entries), *x = zeros<double>(n), *y = zeros<double>(n), one = 1, zero = 0;
  each(n, DEV(i64 i) {
    for (int k = start[i]; k < start[i + 1]; k++) column[k] = (i + 3 * (k - start[i])) % n, value[k] = k % 5;
    x[i] = i % 7;
  });
  auto row = DEV(i64 i) {
    double sum = 0;
    for (int k = start[i]; k < start[i + 1]; k++) sum += value[k] * x[column[k]];
    y[i] = sum;
  };
  cusparseHandle_t handle;
  cusparseSpMatDescr_t a;
  cusparseDnVecDescr_t in, out;
  cusparseCreate(&handle);
  cusparseCreateCsr(&a, n, n, entries, start, column, value, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                    CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
  cusparseCreateDnVec(&in, n, x, CUDA_R_64F);
  cusparseCreateDnVec(&out, n, y, CUDA_R_64F);
  const auto asIs = CUSPARSE_OPERATION_NON_TRANSPOSE;
  cusparseSpMV_bufferSize(handle, asIs, &one, a, in, &zero, out, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes);
  double ms = timed(20, [&] {
    if (tuned) cusparseSpMV(handle, asIs, &one, a, in, &zero, out, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, scratch);
    else each(n, row);
  });
  return {sumOf(y, n), ms};
}

// A warp takes Items runs of 32 entries. It sums each row's part of a run, and adds that to y with one atomic.
template <int Items>
__global__ void multiplyPairs(int entries, const longlong2 *__restrict__ pairs, const double *__restrict__ value,
                              const double *__restrict__ x, double *y) {
  const int lane = threadIdx.x % 32, first = (blockIdx.x * blockDim.x + threadIdx.x - lane) * Items + lane;
  int row[Items];
  double term[Items];
#pragma unroll
  for (int r = 0; r < Items; r++) {
    const int k = min(first + 32 * r, entries - 1);
    const longlong2 pair = __ldcs(pairs + k);
    const double product = __ldcs(value + k) * x[pair.y];
    row[r] = pair.x, term[r] = first + 32 * r < entries ? product : 0;
  }
#pragma unroll
  for (int r = 0; r < Items; r++) {
    const bool head = __shfl_up_sync(~0u, row[r], 1) != row[r] || !lane;
    const unsigned laterHeads = __ballot_sync(~0u, head) >> lane >> 1;
    const int length = laterHeads ? __ffs(laterHeads) : 32 - lane;
#pragma unroll
    for (int step = 1; step < 32; step *= 2) {
      const double other = __shfl_down_sync(~0u, term[r], step);
      if (step < length) term[r] += other;
    }
    if (head) atomicAdd(y + row[r], term[r]);
  }
}

// The layout is that of the Chapel domain: sorted pairs of 64-bit indices.
Outcome sparse(bool tuned) {
  const int side = 1056, n = side * side;
  std::vector<longlong2> pattern;
  for (int i = 0; i < n; i++)
    for (int b = max(i / side - 1, 0); b <= min(i / side + 1, side - 1); b++)
      for (int a = max(i % side - 1, 0); a <= min(i % side + 1, side - 1); a++) pattern.push_back({i, b * side + a});
  const int entries = pattern.size();
  longlong2 *pairs = zeros<longlong2>(entries);
  check(cudaMemcpy(pairs, pattern.data(), entries * sizeof *pairs, cudaMemcpyHostToDevice));
  double *value = zeros<double>(entries), *x = zeros<double>(n), *y = zeros<double>(n);
  each(entries, DEV(i64 k) { value[k] = 1 + (pairs[k].x + 2 * pairs[k].y) % 5; });
  each(n, DEV(i64 i) { x[i] = i % 7; });
  auto entry = DEV(i64 k) { atomicAdd(y + pairs[k].x, value[k] * x[pairs[k].y]); };
  double ms = timed(20, [&] {
    if (tuned) multiplyPairs<4><<<blocks(entries, 4 * 256), 256>>>(entries, pairs, value, x, y);
    else each(entries, entry);
  });
  return {sum(n, BOTH(i64 i) -> double { return y[i] * (1 + i % 3); }), ms};
}

// The whole solve in one kernel, a thread for each point.
__global__ void solve(int n, int steps, double *x, double *p, double *sums) {
  auto grid = cooperative_groups::this_grid();
  const int t = grid.thread_rank(), i = t / n + 1, j = t % n + 1, e = i * (n + 2) + j;
  auto total = [&](double term) {
    using Reduce = cub::BlockReduce<double, 512>;
    __shared__ Reduce::TempStorage storage;
    term = Reduce(storage).Sum(term);
    if (!threadIdx.x) atomicAdd(sums, term);
    grid.sync();
    return *(volatile double *)sums++;
  };
  double r = (i + 2 * j) % 5, mine = p[e] = r, solution = 0, rho = total(r * r);
  for (int step = 0; step < steps; step++) {
    const double q = 4 * mine - p[e - n - 2] - p[e + n + 2] - p[e - 1] - p[e + 1], alpha = rho / total(mine * q);
    solution += alpha * mine, r -= alpha * q;
    const double next = total(r * r);
    p[e] = mine = r + next / rho * mine, rho = next;
    grid.sync();
  }
  x[e] = solution;
}

Outcome cg(bool tuned) {
  int n = 256, steps = 100, w = n + 2, size = w * w;
  double *x = zeros<double>(size), *r = zeros<double>(size), *p = zeros<double>(size), *q = zeros<double>(size);
  double *sums = zeros<double>(2 * steps + 1);
  auto begin = DEV(i64 t) { int i = t / n + 1, j = t % n + 1, e = i * w + j; x[e] = 0, p[e] = r[e] = (i + 2 * j) % 5; };
  auto apply = DEV(i64 t) { int e = (t / n + 1) * w + t % n + 1; q[e] = 4 * p[e] - p[e - w] - p[e + w] - p[e - 1] - p[e + 1]; };
  auto rr = BOTH(i64 e) -> double { return r[e] * r[e]; };
  auto pq = BOTH(i64 e) -> double { return p[e] * q[e]; };
  double ms = timed(10, [&] {
    if (tuned) {
      void *arguments[] = {&n, &steps, &x, &p, &sums};
      check(cudaMemsetAsync(sums, 0, (2 * steps + 1) * sizeof *sums));
      return check(cudaLaunchCooperativeKernel((void *)solve, n * n / 512, 512, arguments));
    }
    each(n * n, begin);
    double rho = sum(size, rr);
    for (int step = 0; step < steps; step++) {
      each(n * n, apply);
      const double alpha = rho / sum(size, pq);
      each(size, DEV(i64 e) { x[e] += alpha * p[e], r[e] -= alpha * q[e]; });
      const double next = sum(size, rr), beta = next / rho;
      each(size, DEV(i64 e) { p[e] = r[e] + beta * p[e]; });
      rho = next;
    }
  });
  return {sumOf(x, size), ms};
}

static const Registration registration({
    {"matmul", matmul}, {"dgemm", gemm<double>}, {"sgemm", gemm<float>}, {"hgemm", hgemm},
    {"spmv", spmv}, {"sparse", sparse}, {"cg", cg}});
