// Counting and rotating bits. Each result has the type of `x`.

inline proc clz(x: integral) do return __primitive("math ctlz", x);
inline proc ctz(x: integral) do return __primitive("math cttz", x);
inline proc popCount(x: integral) do return __primitive("math ctpop", x);
inline proc parity(x: integral) do return popCount(x) & 1;

inline proc rotl(x: integral, n: integral) {
  param width = numBits(x.type);
  const bits = x: uint(width), count = n: int & (width - 1);
  return (bits << count | bits >> (-count & (width - 1))): x.type;
}

inline proc rotr(x: integral, n: integral) do return rotl(x, -(n: int));

// The name of Chapel 1.28
inline proc popcount(x: integral) do return popCount(x);
