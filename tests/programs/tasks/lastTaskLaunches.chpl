// The task launches when no other is running, so only its end waits for the kernel.
use Time;
on here.gpus[0] {
  var A: [1..4] int;
  var hasStarted: atomic bool;
  sync {
    begin with (ref A) {
      hasStarted.write(true);
      sleep(0.1);
      forall i in A.domain do A[i] = i;
    }
    hasStarted.waitFor(true);
  }
  writeln(A);
}
