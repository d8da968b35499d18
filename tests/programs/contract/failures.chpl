// What a thread printed before it failed appears, and nothing that is printed later does.
config const way = 1;

on here.gpus[0] {
  var A: [1..500] int;
  @assertOnGpu forall i in 1..500 do
    if i == 400 {
      writeln("before");
      if way == 1 then halt("at ", i, " of ", A.size);
      assert(way != 2, "way is ", way);
      if way == 3 then A[i + 101] = 1;
    }
  @assertOnGpu forall i in 1..500 do A[i + 1] = 2;
  @assertOnGpu foreach 1..1 do writeln("not this");
  writeln("nor this");
}
