// The host transposes tile by tile, whatever the sizes and however tasks divide the rows.
use BlockDist;

config const rows = 131, columns = 77;
const A = [(i, j) in blockDist.createDomain({1..rows, 1..columns})] 1000 * i + j;
var B = blockDist.createArray({1..columns, 1..rows}, int);
forall (j, i) in B.domain do B[j, i] += A[i, j];
writeln(&& reduce [(j, i) in B.domain] (B[j, i] == 1000 * i + j));

var C: [1..3, 1..columns, 1..rows] int;
const Here: [1..rows, 1..columns] int = A;
forall (k, j, i) in C.domain do C[k, j, i] += k * Here[i, j];
writeln(&& reduce [(k, j, i) in C.domain] (C[k, j, i] == k * (1000 * i + j)));
