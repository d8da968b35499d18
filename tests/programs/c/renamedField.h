typedef struct { long size, type; } token;
static inline long weight(token t) { return 10 * t.type + t.size; }
