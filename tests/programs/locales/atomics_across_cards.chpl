// One card's share of the loop is a kernel, and the host runs the others' meanwhile.
use BlockDist, CyclicDist;
config const n = 5;
var X: [cyclicDist.createDomain({1..n}, here.gpus)] real = 1.0;
var B: [blockDist.createDomain({0..59}, here.gpus)] atomic real;
for 1..2000 do forall x in X {
  B[0].add(x);
  B[n - 5].add(x);
}
writeln(B[0].read());
