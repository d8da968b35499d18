// What stops a loop that depends on its threads.
use GPU;

config const failure = "";
config const size = 2000;

if failure == "hostBarrier" then foreach 1..2 do syncThreads();
if failure == "hostIndex" then writeln(__primitive("gpu blockDim y"));

on here.gpus[0] {
  var A: [0..99] int;
  if failure == "blockSize" { @gpu.blockSize(size) foreach a in A do a = 1; }
  if failure == "share" { @gpu.itersPerThread(-size) foreach a in A do a = 1; }

  // The block's other threads get past the barriers that the failed one never reaches.
  var sum = 0;
  @gpu.blockSize(64) forall i in 0..99 with (+ reduce sum) {
    syncThreads();
    sum += A[if i == 64 then size else i];
    syncThreads();
  }
}
writeln("not reached");
