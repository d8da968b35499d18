#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

/* DLPack's description of an array. To use its own header, include that before this one. */
#if !defined(DLPACK_MAJOR_VERSION) && !defined(BELFRY_DLPACK)
#define BELFRY_DLPACK
enum { kDLCPU = 1, kDLCUDA = 2 };
enum { kDLInt = 0, kDLUInt = 1, kDLFloat = 2, kDLComplex = 5, kDLBool = 6 };
typedef struct {
  void *data;
  struct { int32_t device_type, device_id; } device;
  int32_t ndim;
  struct { uint8_t code, bits; uint16_t lanes; } dtype;
  int64_t *shape;
  int64_t *strides; /* in elements, or NULL for row-major order */
  uint64_t byte_offset;
} DLTensor;
typedef struct DLManagedTensorVersioned {
  struct { uint32_t major, minor; } version;
  void *manager_ctx;
  void (*deleter)(struct DLManagedTensorVersioned *self); /* frees the array */
  uint64_t flags;
  DLTensor dl_tensor;
} DLManagedTensorVersioned;
#endif

#ifndef BELFRY_LIBRARY
#define BELFRY_LIBRARY
/* What a procedure whose name ends in _checked returns. Unless that is CHPL_OK, it points *message at
   a text that lasts until the thread's next failure. */
enum { CHPL_OK, CHPL_HALTED, CHPL_THROWN, CHPL_BAD_ARGUMENT, CHPL_EXITED };

typedef struct { void *elts; uint64_t num_elts; void *freer; } chpl_external_array;
typedef struct { int8_t isOwned; char *data; uint64_t size; } chpl_byte_buffer;

static inline chpl_external_array chpl_make_external_array_ptr(void *elts, uint64_t num_elts) {
  chpl_external_array array = {elts, num_elts, NULL};
  return array;
}

static inline chpl_external_array chpl_make_external_array_ptr_free(void *elts, uint64_t num_elts) {
  chpl_external_array array = {elts, num_elts, (void *)(uintptr_t)free};
  return array;
}

static inline chpl_external_array chpl_make_external_array(uint64_t elt_size, uint64_t num_elts) {
  return chpl_make_external_array_ptr_free(calloc(num_elts, elt_size), num_elts);
}

static inline void chpl_free_external_array(chpl_external_array array) {
  if (array.freer) ((void (*)(void *))(uintptr_t)array.freer)(array.elts);
}

static inline void chpl_byte_buffer_free(chpl_byte_buffer buffer) {
  if (buffer.isOwned) free(buffer.data);
}

/* Sets configs from a command line, and initialises the modules. The first call does that otherwise. */
void chpl_library_init(int argc, char *argv[]);
/* Waits for any tasks, and flushes. Calls may follow. */
void chpl_library_finalize(void);
#endif
