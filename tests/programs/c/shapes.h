#include <stdint.h>

#define LIMIT (6 * 7)
#define LARGER(a, b) ((a) > (b) ? (a) : (b))

typedef struct { char tag; double width; int hidden; float height; long more[3]; } box;
typedef struct { float x, y; } pair;
typedef enum { OFF, ON = 5 } mode;
typedef struct secret secret;
typedef struct { short a, b, c; } triple;

extern int calls;

box grown(box b, double by);
void flip(pair *p);
void divide(int a, int b, int *quotient, int *remainder);
void scale(double *values, int count, double by);
secret *hide(int value);
int reveal(secret *s);
double _Complex twice(double _Complex z);
int sum_of_squares(int last);

static inline triple count_from(short a) { triple t = {a, (short)(a + 1), (short)(a + 2)}; return t; }
static inline int last_of(triple t) { return t.c; }
static inline int hidden_in(const box *b) { return b->hidden; }
