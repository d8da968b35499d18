// Counts, scans and sorts, whose threads must cooperate.
#include "harness.cuh"
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

Outcome histogram(bool tuned) {
  const i64 n = 1 << 28;
  int *keys = zeros<int>(n);
  unsigned *bins = zeros<unsigned>(256);
  each(n, DEV(i64 i) { keys[i] = ((i * 2654435761) >> 13) % 256; });
  auto count = DEV(i64 i) { atomicAdd(&bins[keys[i]], 1u); };
  double ms = timed(10, [&] {
    size_t bytes = scratchBytes;
    if (tuned) return check(cub::DeviceHistogram::HistogramEven(scratch, bytes, keys, bins, 257, 0, 256, (int)n));
    check(cudaMemsetAsync(bins, 0, 256 * sizeof(unsigned)));
    each(n, count);
  });
  return {sum(256, BOTH(i64 b) -> double { return bins[b] * (b + 1.0); }), ms};
}

__device__ void assign(float4 p, const float4 *centres, int k, double *totals) {
  int nearest = 0;
  float least = INFINITY;
  for (int c = 0; c < k; c++) {
    const float4 m = centres[c];
    const float distance = (p.x - m.x) * (p.x - m.x) + (p.y - m.y) * (p.y - m.y) + (p.z - m.z) * (p.z - m.z) + (p.w - m.w) * (p.w - m.w);
    if (distance < least) least = distance, nearest = c;
  }
  const double terms[] = {p.x, p.y, p.z, p.w, 1};
  for (int x = 0; x < 5; x++) atomicAdd(totals + 5 * nearest + x, terms[x]);
}

// Each warp has totals of its own in shared memory.
__global__ void assignAll(int n, int k, const float4 *points, double *totals) {
  __shared__ double mine[8][160];
  __shared__ float4 centres[32];
  for (int e = threadIdx.x; e < 8 * 160; e += 256) mine[e / 160][e % 160] = 0;
  if (threadIdx.x < k) centres[threadIdx.x] = points[threadIdx.x];
  __syncthreads();
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) assign(points[i], centres, k, mine[threadIdx.x / 32]);
  __syncthreads();
  for (int e = threadIdx.x; e < 8 * 160; e += 256) atomicAdd(totals + e % 160, mine[e / 160][e % 160]);
}

Outcome kmeans(bool tuned) {
  const int n = 1 << 24, k = 32;
  float4 *points = zeros<float4>(n);
  double *totals = zeros<double>(5 * k);
  each(4LL * n, DEV(i64 e) { ((float *)points)[e] = mix(e) % 64; });
  auto one = DEV(i64 i) { assign(points[i], points, k, totals); };
  double ms = timed(10, [&] {
    check(cudaMemsetAsync(totals, 0, 5 * k * sizeof *totals));
    if (tuned) assignAll<<<132 * 8, 256>>>(n, k, points, totals);
    else each(n, one);
  });
  return {sum(5 * k, BOTH(i64 e) -> double { return totals[e] * (e / 5 + 1); }), ms};
}

// CUB is also what one writes first, so the two variants are the same.
Outcome scan(bool) {
  const i64 n = 1 << 27;
  i64 *a = zeros<i64>(n), *sums = zeros<i64>(n);
  each(n, DEV(i64 i) { a[i] = i % 7; });
  double ms = timed(20, [&] {
    size_t bytes = scratchBytes;
    check(cub::DeviceScan::InclusiveSum(scratch, bytes, a, sums, (int)n));
  });
  return {sumOf(sums, n), ms};
}

Outcome filter(bool tuned) {
  const i64 n = 1 << 27;
  double *a = zeros<double>(n), *kept = zeros<double>(n);
  i64 *keep = zeros<i64>(n), *place = zeros<i64>(n), count;
  each(n, DEV(i64 i) { a[i] = mix(i) % 1000; });
  auto passes = BOTH(double x) -> bool { return x < 500; };
  auto mark = DEV(i64 i) { keep[i] = a[i] < 500; };
  auto move = DEV(i64 i) { if (keep[i]) kept[place[i] - 1] = a[i]; };
  double ms = timed(10, [&] {
    size_t bytes = scratchBytes;
    if (tuned) check(cub::DeviceSelect::If(scratch, bytes, a, kept, place + n - 1, n, passes));
    else each(n, mark), check(cub::DeviceScan::InclusiveSum(scratch, bytes, keep, place, n)), each(n, move);
    count = fetch(place + n - 1);
  });
  return {sum(count, BOTH(i64 i) -> double { return kept[i] * (i % 5); }), ms};
}

Outcome sort(bool tuned) {
  const int n = 1 << 26;
  uint64_t *keys = zeros<uint64_t>(n), *sorted = tuned ? zeros<uint64_t>(n) : keys;
  auto fill = DEV(i64 i) { keys[i] = mix(i); };
  double ms = timed(2, [&] {
    size_t bytes = scratchBytes;
    each(n, fill);
    if (tuned) check(cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, sorted, n));
    else thrust::sort(thrust::device, keys, keys + n);
  });
  return {sum(n, BOTH(i64 i) -> double { return (sorted[i] >> 54) * (i % 11); }), ms};
}

static const Registration registration({
    {"histogram", histogram}, {"kmeans", kmeans}, {"scan", scan}, {"filter", filter}, {"sort", sort}});
