// What the CUDA baselines share: allocation, launches, sums and the clock.
#pragma once
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cub/cub.cuh>
#include <map>
#include <string>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <vector>

using i64 = int64_t;
#define DEV [=] __device__
#define BOTH [=] __host__ __device__

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  exit(1);
}

inline std::vector<void *> live;
inline void *scratch;
inline const size_t scratchBytes = 1 << 30;
inline double *result;

template <class T> T *zeros(i64 n) {
  T *p;
  check(cudaMalloc(&p, n * sizeof(T)));
  check(cudaMemset(p, 0, n * sizeof(T)));
  live.push_back(p);
  return p;
}

inline unsigned blocks(i64 n, int size) { return (n + size - 1) / size; }

template <class F> __global__ void eachKernel(i64 n, F f) {
  i64 i = blockIdx.x * (i64)blockDim.x + threadIdx.x;
  if (i < n) f(i);
}
template <class F> void each(i64 n, F f, cudaStream_t s = 0) {
  eachKernel<<<blocks(n, 256), 256, 0, s>>>(n, f);
}

template <class F> double sum(i64 n, F f) {
  size_t bytes = scratchBytes;
  auto terms = thrust::make_transform_iterator(thrust::counting_iterator<i64>(0), f);
  check(cub::DeviceReduce::Sum(scratch, bytes, terms, result, n));
  double total;
  check(cudaMemcpy(&total, result, sizeof total, cudaMemcpyDeviceToHost));
  return total;
}
// Static, because nvcc keeps the host's side of a lambda in variables that are private to each file.
template <class T> static double sumOf(const T *a, i64 n) {
  return sum(n, BOTH(i64 i) -> double { return a[i]; });
}

// Milliseconds per repetition by the host's clock, after one warm-up.
template <class F> double timed(int reps, F body) {
  body();
  check(cudaDeviceSynchronize());
  auto start = std::chrono::steady_clock::now();
  for (int r = 0; r < reps; r++) body();
  check(cudaDeviceSynchronize());
  check(cudaGetLastError());
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / reps;
}

struct Outcome { double checksum, ms; };

__host__ __device__ inline uint64_t mix(i64 i) {
  uint64_t z = (uint64_t(i) + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  return z ^ (z >> 27);
}

template <class T> T fetch(const T *device) {
  T value;
  check(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

template <class T> __device__ T warpSum(T x, int width = 32) {
  for (int step = width / 2; step; step /= 2) x += __shfl_xor_sync(~0u, x, step);
  return x;
}

using Baselines = std::map<std::string, Outcome (*)(bool tuned)>;
inline Baselines baselines;

// Each file has one, which gives main its baselines under the names of their Chapel programs.
struct Registration {
  explicit Registration(const Baselines &own) { baselines.insert(own.begin(), own.end()); }
};
