static long count;
static inline long *counter(void) { return &count; }
static inline long twice(void) { return 2 * count; }
static inline long peek(long *at) { return *at; }
