"""The peers of `kernels.chpl` as CuPy's raw kernels."""

from typing import Any

import cupy

SOURCE = """
extern "C" __global__ void stencil(const double *__restrict__ u, double *__restrict__ v, double rate, int n) {
  int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y, k = i * n + j;
  if (i > 0 && j > 0 && i < n - 1 && j < n - 1)
    v[k] = u[k] + rate * (u[k - n] + u[k + n] + u[k - 1] + u[k + 1] - 4 * u[k]);
}

// A warp for each row.
extern "C" __global__ void softmax(const float *__restrict__ x, float *__restrict__ y, int width) {
  size_t start = (size_t)(blockIdx.x * blockDim.y + threadIdx.y) * width;
  float largest = x[start], total = 0;
  for (int j = threadIdx.x; j < width; j += 32) largest = fmaxf(largest, x[start + j]);
  for (int d = 16; d > 0; d /= 2) largest = fmaxf(largest, __shfl_xor_sync(~0u, largest, d));
  for (int j = threadIdx.x; j < width; j += 32) total += expf(x[start + j] - largest);
  for (int d = 16; d > 0; d /= 2) total += __shfl_xor_sync(~0u, total, d);
  for (int j = threadIdx.x; j < width; j += 32) y[start + j] = expf(x[start + j] - largest) / total;
}

extern "C" __global__ void nbody(const float4 *__restrict__ bodies, float *velocities, float dt, int n) {
  __shared__ float4 tile[256];
  int i = blockIdx.x * 256 + threadIdx.x;
  float4 own = bodies[i];
  float x = 0, y = 0, z = 0;
  for (int first = 0; first < n; first += 256) {
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < 256; j++) {
      float dx = tile[j].x - own.x, dy = tile[j].y - own.y, dz = tile[j].z - own.z;
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
      float weight = tile[j].w * inverse * inverse * inverse;
      x += dx * weight, y += dy * weight, z += dz * weight;
    }
    __syncthreads();
  }
  velocities[3 * i] += dt * x, velocities[3 * i + 1] += dt * y, velocities[3 * i + 2] += dt * z;
}
"""

KERNELS = {name: cupy.RawKernel(SOURCE, name) for name in ("stencil", "softmax", "nbody")}


def stencil(u: Any, v: Any, rate: float) -> None:
    n = len(u)
    KERNELS["stencil"]((n // 64, n // 4), (64, 4), (u, v, rate, cupy.int32(n)))


def softmax(x: Any, y: Any) -> None:
    KERNELS["softmax"]((len(x) // 8,), (32, 8), (x, y, cupy.int32(x.shape[1])))


def nbody(bodies: Any, velocities: Any, dt: float) -> None:
    n = len(bodies)
    KERNELS["nbody"]((n // 256,), (256,), (bodies, velocities, cupy.float32(dt), cupy.int32(n)))
