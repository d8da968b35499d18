// A stand-in for the CUDA driver. It copies memory and refuses what the real one would, but runs no
// kernels. An environment variable named after a call holds the status for that call to return.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INVALID_VALUE = 1, OUT_OF_MEMORY = 2, INVALID_IMAGE = 200, INVALID_CONTEXT = 201 };
enum { NOT_READY = 600, LARGEST_BLOCK = 0, REGISTERS = 4, OUT_OF_RESOURCES = 701, NON_BLOCKING = 1 };
enum { HOST = 1, DEVICE = 2 };
enum { MULTIPROCESSORS = 16, MAJOR = 75, MINOR = 76 };
enum { ERROR_LOG = 5, FATBIN_HEADER_SIZE = 16, CUBIN = 2, BLOCK_HEADER_SIZE = 256 };

// Every handle is its context, which is the card's number plus 1.
typedef intptr_t Handle;
static _Thread_local Handle current;
static _Atomic size_t unused = 64 << 20;

// The host faults on a device address.
static const uintptr_t DEVICE_BIT = (uintptr_t)1 << 62;
static char *backing(uintptr_t address) { return (char *)(address ^ DEVICE_BIT); }

// A launch takes 1 ms for each block along x, a graph 0.5 ms for each node, and a copy or a fill
// 1 ns for each byte. Until a wait, the card is some events behind.
enum { LAG = 10 };
struct Event { size_t number; double time; };
static _Thread_local double now;
static _Thread_local size_t recorded, awaited;

static int setting(const char *name, int otherwise) {
  return getenv(name) ? atoi(getenv(name)) : otherwise;
}

static int enter(const char *call) {
  if (getenv("STAND_IN_LOG")) fprintf(stderr, "%s\n", call);
  return setting(call, 0);
}

#define ENTER() do { int status = enter(__func__); if (status) return status; } while (0)
#define ENTER_IN(context) ENTER(); if (!current || current != (context)) return INVALID_CONTEXT
#define ANSWER(place, value) return *(place) = (value), 0

int cuInit(unsigned flags) { ENTER(); return 0; }
int cuDriverGetVersion(int *out) { ENTER(); ANSWER(out, setting("STAND_IN_VERSION", 12040)); }
int cuDeviceGetCount(int *out) { ENTER(); ANSWER(out, setting("STAND_IN_CARDS", 1)); }
int cuDeviceGet(int *out, int ordinal) { ENTER(); ANSWER(out, ordinal); }
int cuDeviceGetName(char *out, int room, int card) { ENTER(); strcpy(out, "Stand-in"); return 0; }
int cuDevicePrimaryCtxRetain(Handle *out, int card) { ENTER(); ANSWER(out, card + 1); }
int cuCtxSetCurrent(Handle context) { ENTER(); ANSWER(&current, context); }
int cuCtxSynchronize(void) { ENTER(); return 0; }

// An upload from pinned memory reads its source as late as it may.
static _Thread_local struct Copy { char *to, *from; size_t size; } late;

int cuStreamSynchronize(Handle stream) {
  ENTER_IN(stream);
  if (late.size) memcpy(late.to, late.from, late.size);
  late.size = 0;
  ANSWER(&awaited, recorded);
}

int cuStreamCreate(Handle *out, unsigned flags) {
  ENTER_IN(current);
  if (getenv("STAND_IN_LOG") && flags & NON_BLOCKING) fprintf(stderr, "  ignores stream 0\n");
  ANSWER(out, current);
}

static int registers(void) { return setting("STAND_IN_REGISTERS", 24); }
static int largest_block(void) { return registers() <= 64 ? 1024 : 65536 / registers() / 128 * 128; }

static int has_reached(struct Event *it) { return it->number <= awaited || it->number + LAG <= recorded; }
int cuEventQuery(struct Event *it) { ENTER_IN(current); return has_reached(it) ? 0 : NOT_READY; }

int cuEventCreate(struct Event **out, unsigned flags) {
  ENTER_IN(current);
  ANSWER(out, malloc(sizeof **out));
}

int cuEventRecord(struct Event *it, Handle stream) {
  ENTER_IN(stream);
  ANSWER(it, ((struct Event){++recorded, now}));
}

int cuEventElapsedTime(float *out, struct Event *start, struct Event *end) {
  ENTER_IN(current);
  if (!has_reached(start) || !has_reached(end)) return NOT_READY;
  ANSWER(out, end->time - start->time);
}

int cuFuncGetAttribute(int *out, int which, Handle kernel) {
  ENTER_IN(kernel);
  ANSWER(out, which == REGISTERS ? registers() : which == LARGEST_BLOCK ? largest_block() : 0);
}

int cuCtxSetLimit(int which, size_t value) {
  ENTER_IN(current);
  if (getenv("STAND_IN_LOG")) fprintf(stderr, "  limit %d is %zu\n", which, value);
  return 0;
}

int cuDeviceGetAttribute(int *out, int which, int card) {
  ANSWER(out, which == MULTIPROCESSORS ? 10 : which == MAJOR ? 7 : which == MINOR ? 5 : 0);
}

int cuModuleLoadDataEx(Handle *out, const char *image, unsigned count, int *options, void **values) {
  for (unsigned i = 0; i < count; i++)
    if (options[i] == ERROR_LOG && getenv(__func__)) strcpy(values[i], "the compiler's log");
  ENTER_IN(current);
  if (getenv("STAND_IN_REFUSES_CUBINS") && image[FATBIN_HEADER_SIZE] == CUBIN) return INVALID_IMAGE;
  ANSWER(out, current);
}

int cuModuleGetFunction(Handle *out, Handle module, const char *name) {
  ENTER_IN(module);
  ANSWER(out, module);
}

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *out, Handle kernel, int size, size_t shared) {
  ENTER_IN(kernel);
  ANSWER(out, 3);
}

int cuLaunchKernel(Handle kernel, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
                   unsigned bz, unsigned shared, Handle stream, void **parameters, void **extra) {
  ENTER_IN(stream);
  if (kernel != stream || parameters || extra[0] != (void *)1 || extra[2] != (void *)2 || extra[4])
    return INVALID_VALUE;
  if (bx * by * bz > largest_block()) return OUT_OF_RESOURCES;
  size_t size = *(size_t *)extra[3];
  if (getenv("STAND_IN_LOG"))
    fprintf(stderr, "  %ux%ux%u blocks of %ux%ux%u, %zu bytes\n", gx, gy, gz, bx, by, bz, size);
  now += gx;
  return size > 4096 ? INVALID_VALUE : 0;
}

// A graph is a count of its nodes, which must form a chain.
int cuGraphCreate(size_t **out, unsigned flags) { ENTER_IN(current); ANSWER(out, calloc(1, 8)); }
int cuGraphDestroy(size_t *graph) { ENTER(); free(graph); return 0; }
int cuGraphExecDestroy(size_t nodes) { ENTER(); return 0; }
int cuGraphInstantiateWithFlags(size_t *out, size_t *graph, size_t flags) { ENTER(); ANSWER(out, *graph); }

int cuGraphAddKernelNode_v2(size_t *out, size_t *graph, size_t *after, size_t count, void *call) {
  ANSWER(out, ++*graph);
}

int cuGraphAddDependencies_v2(size_t *graph, size_t *from, size_t *to, char *edge, size_t count) {
  if (getenv("STAND_IN_LOG")) fprintf(stderr, "  edge of type %d\n", edge[2]);
  return count == 1 && *to == *graph && *from + 1 == *to ? 0 : INVALID_VALUE;
}

int cuGraphLaunch(size_t nodes, Handle stream) {
  ENTER_IN(stream);
  if (getenv("STAND_IN_LOG")) fprintf(stderr, "  graph of %zu\n", nodes);
  now += 0.5 * nodes;
  return 0;
}

int cuMemHostAlloc(void **out, size_t size, unsigned flags) {
  ENTER_IN(current);
  ANSWER(out, malloc(size));
}

int cuMemGetInfo_v2(size_t *out, size_t *total) { ENTER_IN(current); ANSWER(out, unused); }

int cuMemAlloc_v2(uintptr_t *out, size_t size) {
  ENTER_IN(current);
  if (size == 0 || size > unused) return size ? OUT_OF_MEMORY : INVALID_VALUE;
  size_t *block = malloc(BLOCK_HEADER_SIZE + size);
  unused -= *block = size;
  ANSWER(out, ((uintptr_t)block + BLOCK_HEADER_SIZE) ^ DEVICE_BIT);
}

int cuMemFree_v2(uintptr_t start) {
  ENTER_IN(current);
  size_t *block = (size_t *)(backing(start) - BLOCK_HEADER_SIZE);
  unused += *block;
  free(block);
  return 0;
}

int cuMemsetD8Async(uintptr_t start, unsigned char value, size_t size, Handle stream) {
  ENTER_IN(stream);
  memset(backing(start), value, size);
  now += size / 1e6;
  return 0;
}

static int copy(char *to, const char *from, size_t size) {
  if (to < from + size && from < to + size) return INVALID_VALUE;
  memcpy(to, from, size);
  now += size / 1e6;
  return 0;
}

static uintptr_t pinned, pinned_size;
int cuMemHostRegister_v2(uintptr_t start, size_t size, unsigned flags) {
  pinned_size = size;
  ANSWER(&pinned, start);
}

int cuPointerGetAttributes(unsigned count, int *which, unsigned **out, uintptr_t address) {
  ANSWER(out[0], address - pinned < pinned_size ? HOST : 0);
}

int cuMemcpyHtoDAsync_v2(uintptr_t to, char *from, size_t size, Handle stream) {
  ENTER_IN(stream);
  if ((uintptr_t)from - pinned < pinned_size) ANSWER(&late, ((struct Copy){backing(to), from, size}));
  return copy(backing(to), from, size);
}

int cuMemcpyDtoHAsync_v2(char *to, uintptr_t from, size_t size, Handle stream) {
  ENTER_IN(stream);
  return copy(to, backing(from), size);
}

int cuMemcpyDtoDAsync_v2(uintptr_t to, uintptr_t from, size_t size, Handle stream) {
  ENTER_IN(stream);
  return copy(backing(to), backing(from), size);
}

struct Side { size_t x, y; int memory; char *host; uintptr_t device; void *array; size_t pitch; };
struct Rectangle { struct Side from, to; size_t width, height; };

static char *row(const struct Side *side, size_t index) {
  return (side->memory == HOST ? side->host : backing(side->device)) + index * side->pitch;
}

static int copy_rectangle(const struct Rectangle *it) {
  if (it->to.pitch < it->width || it->to.pitch > INT32_MAX) return INVALID_VALUE;
  if (it->from.pitch < it->width || it->from.pitch > INT32_MAX) return INVALID_VALUE;
  for (size_t i = 0; i < it->height; i++)
    if (copy(row(&it->to, i), row(&it->from, i), it->width)) return INVALID_VALUE;
  return 0;
}

int cuMemcpy2DUnaligned_v2(const struct Rectangle *it) { ENTER_IN(current); return copy_rectangle(it); }

int cuMemcpy2DAsync_v2(const struct Rectangle *it, Handle stream) {
  ENTER_IN(stream);
  int is_within = it->to.memory == DEVICE && it->from.memory == DEVICE;
  if (is_within && (it->to.pitch | it->from.pitch) % setting("STAND_IN_PITCH", 1)) return INVALID_VALUE;
  return copy_rectangle(it);
}

int cuDeviceCanAccessPeer(int *out, int card, int peer) { ENTER(); ANSWER(out, card + peer == 1); }
int cuCtxEnablePeerAccess(Handle peer, unsigned flags) { ENTER_IN(3 - peer); return 0; }
int cuCtxDisablePeerAccess(Handle peer) { ENTER_IN(3 - peer); return 0; }

int cuMemcpyPeerAsync(uintptr_t to, Handle target, uintptr_t from, Handle source, size_t size,
                      Handle stream) {
  ENTER_IN(stream);
  return target != stream || source == stream ? INVALID_VALUE : copy(backing(to), backing(from), size);
}

struct PeerSide {
  size_t x, y, z, level; int memory; char *host; uintptr_t device; void *array; Handle context;
  size_t pitch, height;
};
struct Box { struct PeerSide from, to; size_t width, height, depth; };

int cuMemcpy3DPeerAsync(const struct Box *it, Handle stream) {
  ENTER_IN(stream);
  if (it->to.context != stream || it->from.context == stream || it->depth != 1) return INVALID_VALUE;
  if (it->to.pitch < it->width || it->from.pitch < it->width) return INVALID_VALUE;
  for (size_t i = 0; i < it->height; i++)
    memcpy(backing(it->to.device) + i * it->to.pitch, backing(it->from.device) + i * it->from.pitch,
           it->width);
  return 0;
}
