// C twins of four of the Chapel programs, for the host: same data, checksum and clock.
// Build: gcc -O3 -march=native -fopenmp host.c -o host -lm
// Run:   ./host NAME N REPS     Prints: checksum X ms T
#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int64_t i64;
static i64 n, reps;
static double start, ms;

// Repetition 0 is the warm-up.
static int repeating(i64 rep) {
  if (rep == 1) start = omp_get_wtime();
  ms = (omp_get_wtime() - start) * 1000 / reps;
  return rep <= reps;
}

static void *zeros(i64 count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory) perror("calloc"), exit(1);
  return memory;
}

static double sum(const double *a, i64 count) {
  double total = 0;
#pragma omp parallel for simd reduction(+ : total)
  for (i64 i = 0; i < count; i++) total += a[i];
  return total;
}

static double *cycle(i64 period) {
  double *a = zeros(n, sizeof *a);
#pragma omp parallel for
  for (i64 i = 0; i < n; i++) a[i] = i % period;
  return a;
}

static double triad(void) {
  double *restrict a = zeros(n, sizeof *a), *restrict b = cycle(13), *restrict c = cycle(7);
  for (i64 rep = 0; repeating(rep); rep++) {
#pragma omp parallel for simd
    for (i64 i = 0; i < n; i++) a[i] = b[i] + 0.5 * c[i];
  }
  return sum(a, n);
}

static double dot(void) {
  double *a = cycle(13), *b = cycle(7), total = 0;
  for (i64 rep = 0; repeating(rep); rep++) {
#pragma omp parallel for simd reduction(+ : total)
    for (i64 i = 0; i < n; i++) total += a[i] * b[i];
  }
  return total;
}

static void smooth(const double *restrict u, double *restrict v) {
#pragma omp parallel for
  for (i64 i = 1; i < n - 1; i++)
#pragma omp simd
    for (i64 p = i * n + 1; p < i * n + n - 1; p++)
      v[p] = 0.2 * (u[p] + u[p - n] + u[p + n] + u[p - 1] + u[p + 1]);
}

static double heat2d(void) {
  double *u = zeros(n * n, sizeof *u), *v = zeros(n * n, sizeof *v);
#pragma omp parallel for
  for (i64 i = 1; i < n - 1; i++)
    for (i64 j = 1; j < n - 1; j++) u[i * n + j] = (3 * i + 5 * j) % 17;
  for (i64 rep = 0; repeating(rep); rep++) {
    smooth(u, v);
    smooth(v, u);
  }
  return sum(u, n * n);
}

static double nbody(void) {
  struct body { float x, y, z, mass; } *bodies = zeros(n, sizeof *bodies);
  double *pull = zeros(n, sizeof *pull);
  for (i64 i = 0; i < n; i++) bodies[i] = (struct body){i % 61, i % 67, i % 71, 1 + i % 3};
  for (i64 rep = 0; repeating(rep); rep++) {
#pragma omp parallel for
    for (i64 i = 0; i < n; i++) {
      struct body me = bodies[i];
      float ax = 0, ay = 0, az = 0;
      for (i64 j = 0; j < n; j++) {
        float dx = bodies[j].x - me.x, dy = bodies[j].y - me.y, dz = bodies[j].z - me.z;
        float inv = 1 / sqrtf(dx * dx + dy * dy + dz * dz + 1);
        float scale = bodies[j].mass * inv * inv * inv;
        ax += dx * scale, ay += dy * scale, az += dz * scale;
      }
      pull[i] = sqrtf(ax * ax + ay * ay + az * az);
    }
  }
  return sum(pull, n);
}

int main(int argc, char **argv) {
  const struct { const char *name; double (*run)(void); } all[] = {
      {"triad", triad}, {"dot", dot}, {"heat2d", heat2d}, {"nbody", nbody}};
  for (size_t i = 0; argc == 4 && i < sizeof all / sizeof *all; i++) {
    if (strcmp(argv[1], all[i].name)) continue;
    n = atoll(argv[2]), reps = atoll(argv[3]);
    double checksum = all[i].run();
    printf("checksum %.12e ms %.6f\n", checksum, ms);
    return 0;
  }
  fputs("usage: host triad|dot|heat2d|nbody N REPS\n", stderr);
  return 2;
}
