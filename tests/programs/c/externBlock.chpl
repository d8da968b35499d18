// What the C in an extern block declares needs no declaration in Chapel.
module Shapes {
  extern {
    #include <math.h>
    #include <stdint.h>
    #define SIDES 4
    #define SCALE (2.5)
    #define NAME "box"

    enum finish { MATT, GLOSS = 7 };
    typedef struct { double width, height; unsigned flag : 1; } box;
    struct node { int32_t value; struct node *next; short history[3]; };
    static int64_t calls = 0;

    static double diagonal(box b) { calls++; return hypot(b.width, b.height); }
    static void grow(box *b, double by) { calls++; b->width *= by; }
    static int sum(const struct node *n) { return n ? n->value + n->history[2] + sum(n->next) : 0; }
    static long last(const long values[], size_t count) { return values[count - 1]; }
    static long at(const long values[], size_t index) { return values[index]; }
    static int apply(int (*f)(int)) { return f(1); }
  }
}
use Shapes;

var b = new box(1.5, 4.0);
grow(c_ptrTo(b), 2);
writeln(diagonal(b), " ", calls, " ", SIDES * SCALE, " ", GLOSS, " ", strlen(NAME));

var second, first: node;
second.value = 20;
second.history[2] = 300;
first.value = 1;
first.next = c_ptrTo(second);
var values = [5, 6, 7];
writeln(sum(c_ptrTo(first)), " ", Shapes.last(c_ptrTo(values), 3));
writeln(at(c_ptrTo(values), c_index=1));
