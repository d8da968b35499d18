/* belfry --library heat.chpl && cc caller.c -Ilib -Llib -lheat -Wl,-rpath,lib -o caller */
#include <stdio.h>

#include "heat.h"

int main(void) {
  double u[3][3] = {{0, 0, 0}, {0, 10, 0}, {0, 0, 0}};
  int64_t shape[] = {3, 3};
  DLTensor grid = {u, {kDLCPU, 0}, 2, {kDLFloat, 64, 1}, shape, NULL, 0};

  step(&grid, 0.1);
  chpl_external_array sums = rowSums(&grid);
  printf("The middle row has %g\n", ((double *)sums.elts)[1]);
  chpl_free_external_array(sums);

  double value;
  const char *message;
  if (at_checked(&grid, 3, 0, &value, &message) != CHPL_OK) printf("%s\n", message);
  return 0;
}
