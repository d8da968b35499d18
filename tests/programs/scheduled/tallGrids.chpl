// More tiles than a grid has blocks along y or z.
config const rows = 140001;

on here.gpus[0] {
  var Flat: [1..rows, 1..65] uint(8), Deep: [1..rows / 2, 1..3, 1..33] uint(8);
  forall (i, j) in Flat.domain do Flat[i, j] = (1 + (i + j) % 251): uint(8);
  forall (i, j, k) in Deep.domain do Deep[i, j, k] = (1 + (i + j * k) % 251): uint(8);
  writeln(&& reduce [(i, j) in Flat.domain] Flat[i, j] == 1 + (i + j) % 251);
  writeln(&& reduce [(i, j, k) in Deep.domain] Deep[i, j, k] == 1 + (i + j * k) % 251);
}
