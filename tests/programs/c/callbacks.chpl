use CTypes;

extern proc qsort(base: c_ptr(void), count: c_size_t, size: c_size_t, compare: c_fn_ptr);

proc value(p: c_ptrConst(void)) do return (p: c_ptrConst(c_int)).deref();
proc rising(a: c_ptrConst(void), b: c_ptrConst(void)): c_int do return value(a) - value(b);
proc falling(a: c_ptrConst(void), b: c_ptrConst(void)): c_int do return value(b) - value(a);

var many: c_array(c_int, 100_000);
for i in 0..<many.size do many[i] = (i * 7 % many.size): c_int;
for order in [rising, falling] {
  qsort(many, many.size, c_sizeof(c_int), c_ptrTo(order));
  const copy = many;
  writeln(order, " ", copy[0], " ", copy[1], " ", c_sizeof(copy.type));
}
