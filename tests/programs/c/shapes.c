#include <stdlib.h>

#include "shapes.h"

struct secret { int value; };

int calls;

box grown(box b, double by) { calls++; b.width += by; b.height += by; b.hidden = 9; return b; }
void flip(pair *p) { float x = p->x; p->x = p->y; p->y = x; }
void divide(int a, int b, int *quotient, int *remainder) { *quotient = a / b; *remainder += a % b; }
void scale(double *values, int count, double by) { while (count--) values[count] *= by; }
secret *hide(int value) { secret *s = malloc(sizeof *s); s->value = value; return s; }
int reveal(secret *s) { int value = s->value; free(s); return value; }
double _Complex twice(double _Complex z) { return 2 * z; }

/* These two are written in Chapel. */
int square(int);
void add_to(int *total, int value);

int sum_of_squares(int last) {
  int total = 0;
  for (int i = 1; i <= last; i++) add_to(&total, square(i));
  return total;
}

/* No header declares these. */
float undeclared(signed char a, float b) { return a * b; }
long undeclared_count = 3;
