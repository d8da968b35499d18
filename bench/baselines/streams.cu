// Passes over whole arrays, which run at the speed of the memory or the bus.
#include "harness.cuh"

Outcome triad(bool tuned) {
  const i64 n = 1 << 28;
  double *a = zeros<double>(n), *b = zeros<double>(n), *c = zeros<double>(n);
  each(n, DEV(i64 i) { b[i] = i % 13; c[i] = i % 7; });
  auto one = DEV(i64 i) { a[i] = b[i] + 0.5 * c[i]; };
  auto two = DEV(i64 i) {
    double2 x = ((double2 *)b)[i], y = ((double2 *)c)[i];
    ((double2 *)a)[i] = {x.x + 0.5 * y.x, x.y + 0.5 * y.y};
  };
  double ms = timed(20, [&] { tuned ? each(n / 2, two) : each(n, one); });
  return {sumOf(a, n), ms};
}

Outcome saxpy(bool tuned) {
  const i64 n = 1 << 28;
  float *x = zeros<float>(n), *y = zeros<float>(n);
  each(n, DEV(i64 i) { x[i] = i % 16; });
  auto one = DEV(i64 i) { y[i] += 0.25f * x[i]; };
  auto four = DEV(i64 i) {
    float4 p = ((float4 *)x)[i], q = ((float4 *)y)[i];
    ((float4 *)y)[i] = {q.x + .25f * p.x, q.y + .25f * p.y, q.z + .25f * p.z, q.w + .25f * p.w};
  };
  double ms = timed(20, [&] { tuned ? each(n / 4, four) : each(n, one); });
  return {sumOf(y, n), ms};
}

Outcome dot(bool tuned) {
  const i64 n = 1 << 28;
  double *a = zeros<double>(n), *b = zeros<double>(n), total = 0;
  each(n, DEV(i64 i) { a[i] = i % 13; b[i] = i % 7; });
  auto one = BOTH(i64 i) -> double { return a[i] * b[i]; };
  auto two = BOTH(i64 i) -> double {
    double2 x = ((double2 *)a)[i], y = ((double2 *)b)[i];
    return x.x * y.x + x.y * y.y;
  };
  double ms = timed(20, [&] { total += tuned ? sum(n / 2, two) : sum(n, one); });
  return {total, ms};
}

Outcome chain(bool tuned) {
  const i64 n = 1 << 27;
  double *a = zeros<double>(n), *b = zeros<double>(n), *c = zeros<double>(n), total = 0;
  double *product = zeros<double>(n), *residual = zeros<double>(n);
  each(n, DEV(i64 i) { a[i] = i % 13; b[i] = i % 7; c[i] = i % 5; });
  auto multiply = DEV(i64 i) { product[i] = a[i] * b[i]; };
  auto subtract = DEV(i64 i) { residual[i] = product[i] - c[i]; };
  auto square = BOTH(i64 i) -> double { return residual[i] * residual[i]; };
  auto fused = BOTH(i64 i) -> double { double r = a[i] * b[i] - c[i]; return r * r; };
  double ms = timed(20, [&] {
    if (tuned) { total += sum(n, fused); return; }
    each(n, multiply);
    each(n, subtract);
    total += sum(n, square);
  });
  return {total, ms};
}

// Tuned: the host's array is page-locked.
Outcome roundtrip(bool tuned) {
  const i64 n = 1 << 26, bytes = n * sizeof(double);
  std::vector<double> host(n);
  for (i64 i = 0; i < n; i++) host[i] = i % 13;
  if (tuned) check(cudaHostRegister(host.data(), bytes, 0));
  double *device = zeros<double>(n), total = 0;
  auto change = DEV(i64 i) { device[i] = 2 * device[i] + 1; };
  double ms = timed(5, [&] {
    check(cudaMemcpy(device, host.data(), bytes, cudaMemcpyHostToDevice));
    each(n, change);
    check(cudaMemcpy(host.data(), device, bytes, cudaMemcpyDeviceToHost));
  });
  if (tuned) check(cudaHostUnregister(host.data()));
  for (double x : host) total += x;
  return {total, ms};
}

static const Registration registration({
    {"triad", triad}, {"saxpy", saxpy}, {"dot", dot}, {"chain", chain}, {"roundtrip", roundtrip}});
