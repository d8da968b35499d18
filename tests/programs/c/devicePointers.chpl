// C code that is given a device array sees what came before it, and is seen by what follows. The
// emulated GPU's memory is the host's, so plain C can stand for a CUDA library.
use CTypes;
require "shapes.h", "shapes.c";
extern proc scale(values: c_ptr(real), count: c_int, by_: real);
extern "scale" proc scaleArray(ref values: [] real, count: c_int, by_: real);

on here.gpus[0] {
  var A: [1..4] real;
  const p = c_ptrTo(A);
  forall i in 1..4 do A[i] = i;
  A[2] = 0.5;
  scale(p, 4, 10);
  writeln(A);
  A[3] = 7;
  scaleArray(A, 3, 2);
  A += 1;
  writeln(A);
}
