// C's functions, macros, variables and types, and Chapel's procedures from C.
use CTypes;
require "shapes.h", "shapes.c", "-lm";

// The C library needs no `require`, and what it prints stays in order with ours.
extern proc printf(format: c_ptrConst(c_char), values...): c_int;
extern proc atoi(text: c_ptrConst(c_char)): int;
extern proc sizeof(type t): c_size_t;
extern const DBL_EPSILON: real;
write("first, ");
printf("%s %d %ld %.1f %c\n", "second".c_str(), -3: int(8), 1 << 40, 2.5: real(32), 65: c_int);
writeln(atoi("-12"), " ", sizeof(c_short), " ", DBL_EPSILON == 2.0 ** -52);

extern const LIMIT: int, NOT_IN_C: int;
extern proc LARGER(a, b: a.type): a.type;
extern var calls: c_int;
calls = 10;
writeln(LIMIT, " ", LARGER(2, 3), " ", LARGER(2.5, 1.0));

// Only some of the fields, and in another order.
extern record box { var height: real(32); var width: real; }
extern "pair" record point { var x, y: c_float; }
extern proc grown(b: box, by_: real): box;
extern proc hidden_in(const ref b: box): c_int;
extern proc flip(ref p: point);
var boxes = [new box(1, 2), grown(new box(3, 4), 0.5)], p = new point(1, 2);
flip(p);
writeln(boxes, " ", hidden_in(boxes[1]), " ", c_sizeof(box), " ", p, " ", calls);

extern type mode = c_int;
extern type secret;
extern type triple;
extern const ON: mode;
extern proc hide(value: c_int): c_ptr(secret);
extern proc reveal(s: c_ptr(secret)): c_int;
extern proc count_from(a: c_short): triple;
extern proc last_of(t: triple): c_int;
const t = count_from(4);
writeln(ON, " ", reveal(hide(8)), " ", last_of(t), " ", c_sizeof(triple), " ", t.type: string, " ",
        t == count_from(4), " ", t == count_from(5));

extern proc divide(a: c_int, b: c_int, out quotient: c_int, inout remainder: c_int);
extern proc scale(ref values: [] real, count: c_int, by_: real);
extern "twice" proc doubled(z: complex): complex;
var quotient: c_int, remainder: c_int = 100, A = [1.0, 2.0, 3.0];
divide(17, 5, quotient, remainder);
scale(A[1..], 2, 10);
writeln(quotient, " ", remainder, " ", A, " ", doubled(1 - 2i));

extern proc undeclared(a: c_schar, b: c_float): c_float;
extern var undeclared_count: c_long;
undeclared_count += 1;
writeln(undeclared(-2, 1.5), " ", undeclared_count);

export proc square(x: c_int): c_int do return x * x;
export "add_to" proc addTo(ref total: c_int, value: c_int) do total += value;
extern proc sum_of_squares(last: c_int): c_int;
writeln(sum_of_squares(4));

extern proc getenv(name: c_ptrConst(c_char)): c_ptr(c_char);
var none_: c_ptr(c_char) = nil;
writeln(getenv("A_NAME_THAT_IS_NOT_SET") == nil, " ", nil != none_);
