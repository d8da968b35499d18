// Much arithmetic on little data.
#include "harness.cuh"

__device__ double normalCdf(double x) { return 0.5 * (1.0 + erf(x * 0.7071067811865476)); }
__device__ double callPrice(double spot, double strike, double years) {
  const double rate = 0.02, vol = 0.3, spread = vol * sqrt(years);
  double d1 = (log(spot / strike) + (rate + 0.5 * vol * vol) * years) / spread;
  return spot * normalCdf(d1) - strike * exp(-rate * years) * normalCdf(d1 - spread);
}

Outcome blackscholes(bool tuned) {
  const i64 n = 1 << 26;
  double *s = zeros<double>(n), *k = zeros<double>(n), *t = zeros<double>(n), *price = zeros<double>(n);
  each(n, DEV(i64 i) { s[i] = 20.0 + i % 31; k[i] = 15.0 + i % 43; t[i] = 0.25 * (1 + i % 11); });
  auto one = DEV(i64 i) { price[i] = callPrice(s[i], k[i], t[i]); };
  auto two = DEV(i64 i) {
    double2 a = ((double2 *)s)[i], b = ((double2 *)k)[i], c = ((double2 *)t)[i];
    ((double2 *)price)[i] = {callPrice(a.x, b.x, c.x), callPrice(a.y, b.y, c.y)};
  };
  double ms = timed(20, [&] { tuned ? each(n / 2, two) : each(n, one); });
  return {sumOf(price, n), ms};
}

// Both variants use correctly rounded division and square root, as the Chapel source asks.
__device__ void attract(float4 me, float4 other, float3 &acc) {
  float dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
  float inv = 1.f / sqrtf(dx * dx + dy * dy + dz * dz + 1.f), scale = other.w * inv * inv * inv;
  acc = {acc.x + dx * scale, acc.y + dy * scale, acc.z + dz * scale};
}

template <bool Tiled> __global__ void nbodyStep(int n, const float4 *__restrict__ bodies, float *pull) {
  __shared__ float4 tile[256];
  int i = blockIdx.x * 256 + threadIdx.x;
  float4 me = bodies[i];
  float3 acc = {0, 0, 0};
  if (!Tiled) for (int j = 0; j < n; j++) attract(me, bodies[j], acc);
  else for (int base = 0; base < n; base += 256) {
    tile[threadIdx.x] = bodies[base + threadIdx.x];
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < 256; j++) attract(me, tile[j], acc);
    __syncthreads();
  }
  pull[i] = sqrtf(acc.x * acc.x + acc.y * acc.y + acc.z * acc.z);
}

Outcome nbody(bool tuned) {
  const int n = 1 << 17;
  float4 *bodies = zeros<float4>(n);
  float *pull = zeros<float>(n);
  each(n, DEV(i64 i) { bodies[i] = {float(i % 61), float(i % 67), float(i % 71), float(1 + i % 3)}; });
  double ms = timed(3, [&] { (tuned ? nbodyStep<true> : nbodyStep<false>)<<<n / 256, 256>>>(n, bodies, pull); });
  return {sumOf(pull, n), ms};
}

// Tuned: a warp takes a patch of 8 by 4, whose points escape at about the same time.
Outcome mandelbrot(bool tuned) {
  const int n = 4096, limit = 256;
  int *steps = zeros<int>(n * n);
  auto one = DEV(i64 t) {
    const int patch = t / 32, i = tuned ? patch / (n / 8) * 4 + t % 32 / 8 : t / n, j = tuned ? patch % (n / 8) * 8 + t % 8 : t % n;
    const double cr = 3. * j / n - 2, ci = 3. * i / n - 1.5;
    double re = 0, im = 0;
    int count = 0;
    for (; count < limit && re * re + im * im <= 4; count++) {
      const double next = re * re - im * im + cr;
      im = 2 * re * im + ci, re = next;
    }
    steps[i * n + j] = count;
  };
  double ms = timed(10, [&] { each(n * n, one); });
  return {sumOf(steps, n * n), ms};
}

static const Registration registration({
    {"blackscholes", blackscholes}, {"nbody", nbody}, {"mandelbrot", mandelbrot}});
