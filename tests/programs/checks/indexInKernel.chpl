// A kernel checks bounds too, and nothing after it is printed.
on here.gpus[0] {
  var A: [1..10] int;
  @assertOnGpu forall i in 1..10 do
    A[i + 1] = i;
}
writeln("after");
