// Work along one axis of an array, and exchanges of axes.
#include "harness.cuh"

__global__ void transposeTiled(int n, const float *__restrict__ a, float *__restrict__ b) {
  __shared__ float tile[64][65];
  int x = threadIdx.x, row = blockIdx.y * 64, col = blockIdx.x * 64;
#pragma unroll
  for (int r = 0; r < 64; r += 8) tile[threadIdx.y + r][x] = a[(i64)(row + threadIdx.y + r) * n + col + x];
  __syncthreads();
#pragma unroll
  for (int r = 0; r < 64; r += 8) b[(i64)(col + threadIdx.y + r) * n + row + x] = tile[x][threadIdx.y + r];
}

Outcome transpose(bool tuned) {
  const int n = 16384;
  float *a = zeros<float>(n * n), *b = zeros<float>(n * n);
  each(n * n, DEV(i64 p) { a[p] = (3 * (p / n) + 5 * (p % n)) % 17; });
  auto direct = DEV(i64 p) { b[p % n * n + p / n] = a[p]; };
  double ms = timed(20, [&] {
    if (tuned) transposeTiled<<<dim3(n / 64, n / 64), dim3(64, 8)>>>(n, a, b);
    else each(n * n, direct);
  });
  return {sum(n * n, BOTH(i64 p) -> double { return b[p] * (p / n % 3 + 1.0); }), ms};
}

__global__ void transposeTile(int rows, int width, const double *a, double *b) {
  __shared__ double tile[32][33];
  const int x = threadIdx.x, row = blockIdx.x * 32, column = blockIdx.y * 32;
  for (int y = threadIdx.y; y < 32; y += 8) tile[y][x] = a[(row + y) * width + column + x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8) b[(column + y) * rows + row + x] = tile[x][y];
}

Outcome permute(bool tuned) {
  const i64 n = 512;
  double *a = zeros<double>(n * n * n), *b = zeros<double>(n * n * n);
  each(n * n * n, DEV(i64 e) { a[e] = (e / n / n + 2 * (e / n % n) + 3 * (e % n)) % 11; });
  auto one = DEV(i64 e) { b[e] = a[e % n * n * n + e / n]; };
  double ms = timed(10, [&] {
    if (tuned) transposeTile<<<dim3(n / 32, n * n / 32), dim3(32, 8)>>>(n, n * n, a, b);
    else each(n * n * n, one);
  });
  return {sum(n * n * n, BOTH(i64 e) -> double { return b[e] * (e % n % 3); }), ms};
}

Outcome columns(bool tuned) {
  const i64 rows = 1 << 21, width = 64, parts = 4096;
  double *table = zeros<double>(rows * width), *sums = zeros<double>(width);
  each(rows * width, DEV(i64 e) { table[e] = (e / width + e % width) % 9; });
  auto whole = DEV(i64 j) {
    double sum = 0;
    for (i64 i = 0; i < rows; i++) sum += table[i * width + j];
    sums[j] = sum;
  };
  auto part = DEV(i64 t) {
    double sum = 0;
    for (i64 e = t; e < rows * width; e += parts * width) sum += table[e];
    atomicAdd(sums + t % width, sum);
  };
  double ms = timed(5, [&] {
    if (tuned) check(cudaMemsetAsync(sums, 0, width * sizeof *sums)), each(parts * width, part);
    else each(width, whole);
  });
  return {sum(width, BOTH(i64 j) -> double { return sums[j] * (j + 1); }), ms};
}

// A block holds a row of 4096 in registers.
__global__ void softmaxRow(const float4 *x, float4 *y) {
  using Reduce = cub::BlockReduce<float, 256>;
  __shared__ Reduce::TempStorage storage;
  __shared__ float top, total;
  const i64 first = blockIdx.x * 1024LL + threadIdx.x;
  float4 v[4];
  float most = -INFINITY, sum = 0;
  for (int k = 0; k < 4; k++) v[k] = x[first + 256 * k], most = fmaxf(fmaxf(fmaxf(v[k].x, v[k].y), fmaxf(v[k].z, v[k].w)), most);
  most = Reduce(storage).Reduce(most, cuda::maximum<>{});
  if (!threadIdx.x) top = most;
  __syncthreads();
  for (auto &e : v) e = {expf(e.x - top), expf(e.y - top), expf(e.z - top), expf(e.w - top)}, sum += e.x + e.y + e.z + e.w;
  sum = Reduce(storage).Sum(sum);
  if (!threadIdx.x) total = sum;
  __syncthreads();
  for (int k = 0; k < 4; k++) y[first + 256 * k] = {v[k].x / total, v[k].y / total, v[k].z / total, v[k].w / total};
}

Outcome softmax(bool tuned) {
  const i64 rows = 32768, columns = 4096;
  float *x = zeros<float>(rows * columns), *y = zeros<float>(rows * columns);
  each(rows * columns, DEV(i64 e) { x[e] = (e / columns + 3 * (e % columns)) % 17 / 4.f; });
  auto row = DEV(i64 i) {
    const float *in = x + i * columns;
    float top = -INFINITY, total = 0;
    for (int j = 0; j < columns; j++) top = fmaxf(top, in[j]);
    for (int j = 0; j < columns; j++) total += expf(in[j] - top);
    for (int j = 0; j < columns; j++) y[i * columns + j] = expf(in[j] - top) / total;
  };
  double ms = timed(10, [&] {
    if (tuned) softmaxRow<<<rows, 256>>>((float4 *)x, (float4 *)y);
    else each(rows, row);
  });
  return {sum(rows * columns, BOTH(i64 e) -> double { return double(y[e]) * (e % columns % 3); }), ms};
}

// A warp takes 32 rows, and moves them through shared memory 32 columns at a time.
__global__ void sweepTiles(int width, const double *source, double *u) {
  __shared__ double tile[32][33];
  const int x = threadIdx.x;
  const i64 base = blockIdx.x * 32LL * width + x;
  for (int back = 0; back < 2; back++) {
    const double *in = back ? u : source;
    double last = 0;
    for (int step = 0; step < width; step += 32) {
      const i64 first = base + (back ? width - 32 - step : step);
      double loaded[32];
      for (int y = 0; y < 32; y++) loaded[y] = in[first + y * width];
      for (int y = 0; y < 32; y++) tile[y][x] = loaded[y];
      __syncwarp();
      for (int j = 0; j < 32; j++) last = tile[x][back ? 31 - j : j] += 0.25 * last;
      __syncwarp();
      for (int y = 0; y < 32; y++) u[first + y * width] = tile[y][x];
      __syncwarp();
    }
  }
}

Outcome sweep(bool tuned) {
  const i64 rows = 32768, width = 2048;
  double *source = zeros<double>(rows * width), *u = zeros<double>(rows * width);
  each(rows * width, DEV(i64 e) { source[e] = (e / width + 3 * (e % width)) % 7; });
  auto row = DEV(i64 i) {
    double *line = u + i * width, last = 0;
    for (int j = 0; j < width; j++) line[j] = last = source[i * width + j] + 0.25 * last;
    for (int j = width - 2; j >= 0; j--) last = line[j] += 0.25 * last;
  };
  double ms = timed(10, [&] {
    if (tuned) sweepTiles<<<rows / 32, 32>>>(width, source, u);
    else each(rows, row);
  });
  return {sumOf(u, rows * width), ms};
}

// A thread solves one column after another in the same scratch, which so stays in the L2 cache while the fields stream
// past. That leaves few threads, so each loads Batch levels at a time to keep the memory busy.
template <int Batch>
__global__ void solveColumns(int levels, int columns, const double *__restrict__ diffusivity,
                             double *__restrict__ temperature, double2 *__restrict__ eliminated) {
  const int threads = gridDim.x * blockDim.x, t = blockIdx.x * blockDim.x + threadIdx.x;
  for (int c = t; c < columns; c += threads) {
    double below = 0, upper = 0, rhs = 0, solution = 0;
    for (int first = 0; first < levels; first += Batch) {
      double2 loaded[Batch];
#pragma unroll
      for (int b = 0; b < Batch; b++) {
        const int e = min(first + b, levels - 1) * columns + c;
        loaded[b] = {__ldcs(diffusivity + e), __ldcs(temperature + e)};
      }
#pragma unroll
      for (int b = 0; b < Batch; b++) {
        const int k = first + b;
        const double above = k < levels - 1 ? loaded[b].x : 0, scale = 1 / (1 + below + above + below * upper);
        upper = -above * scale, rhs = (loaded[b].y + below * rhs) * scale, below = above;
        if (k < levels) eliminated[k * threads + t] = {upper, rhs};
      }
    }
    for (int last = levels - 1; last >= 0; last -= Batch) {
      double2 loaded[Batch];
#pragma unroll
      for (int b = 0; b < Batch; b++) loaded[b] = eliminated[max(last - b, 0) * threads + t];
#pragma unroll
      for (int b = 0; b < Batch; b++) {
        solution = loaded[b].y - loaded[b].x * solution;
        if (b <= last) __stcs(temperature + (last - b) * columns + c, solution);
      }
    }
  }
}

Outcome tridiagonal(bool tuned) {
  int levels = 64, columns = 1 << 21, size = levels * columns;
  double *diffusivity = zeros<double>(size), *temperature = zeros<double>(size);
  double2 *eliminated = zeros<double2>(size);
  auto begin = DEV(i64 e) {
    const int k = e / columns + 1, c = e % columns + 1;
    diffusivity[e] = (1 + (k + 2 * c) % 5) / 16., temperature[e] = (3 * k + 5 * c) % 17;
  };
  auto column = DEV(i64 c) {
    double below = 0, upper = 0, rhs = 0, solution = 0;
    for (int k = 0; k < levels; k++) {
      const int e = k * columns + c;
      const double above = k < levels - 1 ? diffusivity[e] : 0, scale = 1 / (1 + below + above + below * upper);
      upper = -above * scale, rhs = (temperature[e] + below * rhs) * scale, below = above;
      eliminated[e] = {upper, rhs};
    }
    for (int e = size - columns + c; e >= 0; e -= columns) {
      const double2 row = eliminated[e];
      temperature[e] = solution = row.y - row.x * solution;
    }
  };
  auto solve = [&](int grid) { solveColumns<16><<<grid, 64>>>(levels, columns, diffusivity, temperature, eliminated); };

  // How many threads' scratch the cache holds depends on the card, so the grid is found by trial.
  int processors, grid = 0;
  check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  each(size, begin);
  if (tuned) {
    double least = INFINITY;
    for (int share : {2, 3, 4, 5, 6, 8, 12, 16}) {
      const double ms = timed(2, [&] { solve(share * processors); });
      if (ms < least) least = ms, grid = share * processors;
    }
    each(size, begin);
  }
  double ms = timed(10, [&] {
    if (tuned) solve(grid);
    else each(columns, column);
  });
  return {sum(size, BOTH(i64 e) -> double { return temperature[e] * temperature[e]; }), ms};
}

static const Registration registration({
    {"transpose", transpose}, {"permute", permute}, {"columns", columns}, {"softmax", softmax}, {"sweep", sweep},
    {"tridiagonal", tridiagonal}});
