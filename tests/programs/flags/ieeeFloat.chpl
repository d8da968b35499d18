// `--ieee-float` rounds a product before it is added to, on the host and in a kernel.
config const x = 1 + 2.0 ** -30, y = 1 - 2.0 ** -30;
writeln(x * y - 1);
on here.gpus[0] {
  var A = [x];
  A = A * y - 1;
  writeln(A);
}
