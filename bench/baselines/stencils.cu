// Updates of each point from its neighbours.
#include "harness.cuh"

Outcome jacobi(bool tuned) {
  const i64 n = 10000;
  double *a = zeros<double>(n + 2), *b = zeros<double>(n + 2);
  each(n, DEV(i64 i) { a[i + 1] = (i + 1) % 101; });
  auto there = DEV(i64 i) { b[i + 1] = 0.33333 * (a[i] + a[i + 1] + a[i + 2]); };
  auto back = DEV(i64 i) { a[i + 1] = 0.33333 * (b[i] + b[i + 1] + b[i + 2]); };
  cudaStream_t stream;
  check(cudaStreamCreate(&stream));
  auto steps = [&](int count) { while (count--) { each(n, there, stream); each(n, back, stream); } };
  cudaGraph_t graph;
  cudaGraphExec_t hundredSteps;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  steps(100);
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&hundredSteps, graph));
  double ms = timed(5, [&] {
    if (!tuned) return steps(1000);
    for (int g = 0; g < 10; g++) check(cudaGraphLaunch(hundredSteps, stream));
  });
  return {sumOf(a, n + 2), ms};
}

// Each thread takes Rows consecutive points along the slowest dimension.
template <int Rows> __global__ void heat2dStep(int n, const double *__restrict__ u, double *__restrict__ v) {
  int j = blockIdx.x * blockDim.x + threadIdx.x, first = (blockIdx.y * blockDim.y + threadIdx.y) * Rows;
  if (j < 1 || j >= n - 1) return;
#pragma unroll
  for (int i = first; i < first + Rows; i++) {
    i64 p = (i64)i * n + j;
    if (i >= 1 && i < n - 1) v[p] = 0.2 * (u[p] + u[p - n] + u[p + n] + u[p - 1] + u[p + 1]);
  }
}

Outcome heat2d(bool tuned) {
  const int n = 8192;
  double *u = zeros<double>(n * n), *v = zeros<double>(n * n);
  each(n * n, DEV(i64 p) {
    int i = p / n, j = p % n;
    if (i % (n - 1) && j % (n - 1)) u[p] = (3 * i + 5 * j) % 17;
  });
  auto step = [&](double *from, double *to) {
    if (tuned) heat2dStep<4><<<dim3(n / 256, n / 4), 256>>>(n, from, to);
    else heat2dStep<1><<<dim3(n / 32, n / 8), dim3(32, 8)>>>(n, from, to);
  };
  double ms = timed(20, [&] { step(u, v); step(v, u); });
  return {sumOf(u, n * n), ms};
}

// The Chapel program's default equation of state. The host chooses it, by the kernel's template argument.
struct Polytropic {
  double coefficient;
  __device__ double pressure(double density) const { return coefficient * density * density; }
};

template <int Rows, class State>
__global__ void accessorStep(int n, State eos, const double *__restrict__ u, double *__restrict__ v) {
  int j = blockIdx.x * blockDim.x + threadIdx.x, first = (blockIdx.y * blockDim.y + threadIdx.y) * Rows;
  if (j < 1 || j >= n - 1) return;
  // Every load is unconditional and comes before the arithmetic, so that all are in flight together.
  double column[Rows + 2], left[Rows], right[Rows];
#pragma unroll
  for (int r = 0; r < Rows + 2; r++) column[r] = u[min(max(first + r - 1, 0), n - 1) * n + j];
#pragma unroll
  for (int r = 0; r < Rows; r++) left[r] = u[(first + r) * n + j - 1], right[r] = u[(first + r) * n + j + 1];
#pragma unroll
  for (int r = 0; r < Rows; r++) {
    const int i = first + r;
    const double mean = 0.2 * (column[r + 1] + column[r] + column[r + 2] + left[r] + right[r]);
    v[i * n + j] = i >= 1 && i < n - 1 ? mean - 0.001 * eos.pressure(column[r + 1]) : 0;
  }
}

Outcome accessor(bool tuned) {
  const int n = 8192;
  const Polytropic eos{0.5};
  double *u = zeros<double>(n * n), *v = zeros<double>(n * n);
  each(n * n, DEV(i64 p) {
    int i = p / n, j = p % n;
    if (i % (n - 1) && j % (n - 1)) u[p] = (3 * i + 5 * j) % 17;
  });
  auto step = [&](double *from, double *to) {
    if (tuned) accessorStep<4><<<dim3(n / 256, n / 4), 256>>>(n, eos, from, to);
    else accessorStep<1><<<dim3(n / 32, n / 8), dim3(32, 8)>>>(n, eos, from, to);
  };
  double ms = timed(20, [&] { step(u, v); step(v, u); });
  return {sumOf(u, n * n), ms};
}

template <int Rows> __global__ void heat3dStep(int n, const double *__restrict__ u, double *__restrict__ v) {
  int k = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
  if (k < 1 || k >= n - 1 || j < 1 || j >= n - 1) return;
  i64 plane = (i64)n * n;
#pragma unroll
  for (int r = 0; r < Rows; r++) {
    int i = blockIdx.z * Rows + r;
    i64 p = i * plane + j * n + k;
    if (i >= 1 && i < n - 1)
      v[p] = 0.25 * u[p] + 0.125 * (u[p - plane] + u[p + plane] + u[p - n] + u[p + n] + u[p - 1] + u[p + 1]);
  }
}

Outcome heat3d(bool tuned) {
  const int n = 512;
  double *u = zeros<double>(n * n * n), *v = zeros<double>(n * n * n);
  each(n * n * n, DEV(i64 p) {
    int i = p / n / n, j = p / n % n, k = p % n;
    if (i % (n - 1) && j % (n - 1) && k % (n - 1)) u[p] = (3 * i + 5 * j + 7 * k) % 17;
  });
  auto step = [&](double *from, double *to) {
    if (tuned) heat3dStep<8><<<dim3(n / 128, n / 2, n / 8), dim3(128, 2)>>>(n, from, to);
    else heat3dStep<1><<<dim3(n / 32, n / 8, n), dim3(32, 8)>>>(n, from, to);
  };
  double ms = timed(10, [&] { step(u, v); step(v, u); });
  return {sumOf(u, n * n * n), ms};
}

// A thread walks `depth` planes, and keeps its column's values in registers.
template <int depth> __global__ void advance(const float *__restrict__ now, float *__restrict__ other) {
  constexpr int n = 512;
  const float c[] = {-8.5417f, 1.6f, -0.2f, 0.0254f, -0.0018f};
  const int k = blockIdx.x * 32 + threadIdx.x, j = blockIdx.y * 8 + threadIdx.y + 4, first = blockIdx.z * depth + 4;
  if (k < 4 || k >= n - 4) return;
  int e = (first * n + j) * n + k;
  float column[9];
  for (int r = 0; r < 8; r++) column[r + 1] = now[e + (r - 4) * n * n];
#pragma unroll 9
  for (int step = 0; step < depth; step++, e += n * n) {
    for (int r = 0; r < 8; r++) column[r] = column[r + 1];
    column[8] = now[e + 4 * n * n];
    float curve = c[0] * column[4];
    for (int r = 1; r <= 4; r++) curve += c[r] * (column[4 - r] + column[4 + r] + now[e - r * n] + now[e + r * n] + now[e - r] + now[e + r]);
    other[e] = 2 * column[4] - other[e] + curve / 16;
  }
}

Outcome wave(bool tuned) {
  const i64 n = 512;
  float *u = zeros<float>(n * n * n), *v = zeros<float>(n * n * n);
  each(n * n * n, DEV(i64 e) { u[e] = v[e] = (e / n / n + 2 * (e / n % n) + 3 * (e % n)) % 11; });
  auto step = [&](float *now, float *other) {
    if (tuned) advance<63><<<dim3(16, 63, 8), dim3(32, 8)>>>(now, other);
    else advance<1><<<dim3(16, 63, 504), dim3(32, 8)>>>(now, other);
  };
  double ms = timed(10, [&] { step(u, v), step(v, u); });
  return {sum(n * n * n, BOTH(i64 e) -> double { return double(u[e]) * u[e]; }), ms};
}

__constant__ float window[49];

// Specialised to radius 3: a thread makes eight results in a column and reads each row once.
__global__ void convolveEight(int n, const float *__restrict__ image, float *out) {
  const int j = blockIdx.x * 128 + threadIdx.x, top = blockIdx.y * 8 + 3;
  if (j < 3 || j >= n - 3) return;
  float sum[8] = {};
#pragma unroll
  for (int row = 0; row < 14; row++)
#pragma unroll
    for (int b = 0; b < 7; b++) {
      const float x = image[min(top + row - 3, n - 1) * n + j + b - 3];
#pragma unroll
      for (int r = 0; r < 8; r++)
        if (row - r >= 0 && row - r < 7) sum[r] += window[(row - r) * 7 + b] * x;
    }
  for (int r = 0; r < 8; r++)
    if (top + r < n - 3) out[(top + r) * n + j] = sum[r];
}

Outcome convolve(bool tuned) {
  int n = 8192, radius = 3, side = 2 * radius + 1;
  float *image = zeros<float>(n * n), *out = zeros<float>(n * n), *weights = zeros<float>(side * side);
  each(n * n, DEV(i64 e) { image[e] = (e / n + 3 * (e % n)) % 13; });
  each(side * side, DEV(i64 e) { weights[e] = (e / side + 2 * (e % side)) % 4; });
  check(cudaMemcpyToSymbol(window, weights, sizeof window, 0, cudaMemcpyDeviceToDevice));
  auto one = DEV(i64 t) {
    const int e = t, i = e / n, j = e % n;
    if (min(i, j) < radius || max(i, j) >= n - radius) return;
    float sum = 0;
    for (int a = 0; a < side; a++)
      for (int b = 0; b < side; b++) sum += weights[a * side + b] * image[e + (a - radius) * n + b - radius];
    out[e] = sum;
  };
  double ms = timed(10, [&] {
    if (tuned) convolveEight<<<dim3(n / 128, n / 8), 128>>>(n, image, out);
    else each(n * n, one);
  });
  return {sumOf(out, n * n), ms};
}

template <bool planes> __host__ __device__ i64 population(i64 cell, int q) { return planes ? q * (4096LL * 4096) + cell : cell * 9 + q; }
__host__ __device__ constexpr double weight(int q) { return q == 0 ? 4. / 9 : q < 5 ? 1. / 9 : 1. / 36; }

template <bool planes> __global__ void collide(int n, double omega, const double *__restrict__ from, double *to) {
  const int dx[] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, dy[] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
  const int i = blockIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
  double f[9], density = 0, ux = 0, uy = 0;
  for (int q = 0; q < 9; q++) {
    f[q] = from[population<planes>((i - dy[q] + n) % n * n + (j - dx[q] + n) % n, q)];
    density += f[q], ux += dx[q] * f[q], uy += dy[q] * f[q];
  }
  ux /= density, uy /= density;
  for (int q = 0; q < 9; q++) {
    const double along = 3 * (dx[q] * ux + dy[q] * uy);
    const double rest = weight(q) * density * (1 + along + along * along / 2 - 1.5 * (ux * ux + uy * uy));
    to[population<planes>(i * n + j, q)] = f[q] + omega * (rest - f[q]);
  }
}

// Tuned: one plane for each population.
template <bool planes> Outcome latticeIn() {
  const i64 n = 4096;
  double *f = zeros<double>(9 * n * n), *g = zeros<double>(9 * n * n);
  each(n * n, DEV(i64 e) {
    for (int q = 0; q < 9; q++) f[population<planes>(e, q)] = weight(q) * (1 + (e / n + 2 * (e % n) + q) % 7 / 100.);
  });
  double ms = timed(10, [&] {
    collide<planes><<<dim3(n / 256, n), 256>>>(n, 1.2, f, g);
    collide<planes><<<dim3(n / 256, n), 256>>>(n, 1.2, g, f);
  });
  return {sum(n * n, BOTH(i64 e) -> double { return f[population<planes>(e, 1)] * (e % n % 3); }), ms};
}
Outcome lattice(bool tuned) { return tuned ? latticeIn<true>() : latticeIn<false>(); }

static const Registration registration({
    {"jacobi", jacobi}, {"heat2d", heat2d}, {"heat3d", heat3d}, {"accessor", accessor},
    {"wave", wave}, {"convolve", convolve}, {"lattice", lattice}});
