// Kernels and tasks on the CPU update the elements of a GPU's array at once, and each update counts.
config const launches = 300, n = 1000;

proc bump(ref counter: atomic int) do counter.add(1);

on here.gpus[0] {
  var Tally: [0..2] atomic int, Rows: [0..0] [0..0] atomic int;
  var isDone: atomic bool, singly, byLoop: int;
  cobegin with (ref Tally, ref Rows, ref singly, ref byLoop) {
    {
      for 1..launches do @assertOnGpu forall 1..n with (ref Tally, ref Rows) {
        Tally[0].add(1);
        Tally[1].add(1);
        Rows[0][0].add(1);
      }
      Tally[2].waitFor(1);
      @assertOnGpu foreach 1..1 do Tally[2].write(2);
      isDone.write(true);
    }
    on Locales[0] do while !isDone.read() {
      bump(Tally[0]);
      Rows[0][0].fetchAdd(1);
      singly += 1;
    }
    on Locales[0] do while !isDone.read() {
      forall 1..n with (ref Tally) do Tally[1].add(1);
      byLoop += n;
    }
    on Locales[0] {
      Tally[2].write(1);
      Tally[2].waitFor(2);
    }
  }
  writeln(Tally[0].read() - singly, " ", Tally[1].read() - byLoop, " ", Rows[0][0].read() - singly);
}
