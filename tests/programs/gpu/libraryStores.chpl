// The host sees each change that the library alone makes to a device array's elements.
use GPU;

class Box { var content: int; }

on here.gpus[0] {
  var Owner: [1..4] int = -1;
  Owner[2] = 0;
  forall i in 1..4 do gpuAtomicCAS(Owner[i], -1, i);
  writeln(Owner);

  gpuAtomicCAS(Owner[2], 0, 20);
  writeln(+ reduce Owner);

  var Boxes: [1..2] owned Box?;
  Boxes[1] = new Box(7);
  forall i in 1..4 do Owner[i] = i;
  Boxes[1] <=> Boxes[2];
  forall i in 1..2 do Owner[i] = (Boxes[i] != nil): int;
  writeln(Owner);
}
