// No task passes a barrier before all have reached it, round after round.
use Collectives, AllLocalesBarriers;
param tasks = 20;
var Steps: [1..tasks] int, whole = new barrier(tasks), halves = new barrier(tasks), agreed = true;
coforall me in 1..tasks with (&& reduce agreed) do
  for step in 1..10 {
    Steps[me] = step;
    whole.barrier();
    for seen in Steps do agreed &&= seen == step;
    halves.notify();
    halves.wait();
  }
allLocalesBarrier.barrier();
writeln(agreed);

// Reduce intents on collections, and tasks whose indices differ in type.
enum side { left, right }
var Counts: [side] int = 100, Least: [1..2] real = 9, kinds: domain(string);
coforall i in 1..5 with (+ reduce Counts, min reduce Least) {
  Counts[if i % 2 == 0 then side.left else side.right] += i;
  Least[2] = i;
}
var mixed = (1, "two", 3.0);
coforall part in mixed with (+ reduce kinds) do kinds += part.type: string;
proc peek(x: sync, ref unused = 0) do return x.readFF();
var gate: sync int = 4;
writeln(Counts, "|", Least, "|", kinds.size, "|", peek(gate), "|", Least.domain: string);
