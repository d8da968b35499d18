// Full and empty, and tasks that block on each other in numbers far above the processors'.
var count: sync int, word: sync string = "one", ratio: sync real = 1;
writeln((count.isFull, word.isFull, count.readXX(), ratio.readFF(), count.type: string));
count.writeEF(1);
count.writeFF(count.readFF() + 1);
word.writeXF(word.readXX() + " two");
writeln((count.readFE(), count.isFull, count.readXX(), word.readFE()));
ratio.reset();
writeln((ratio.isFull, ratio.readXX()));

// Each task waits for the one that starts after it.
config const tasks = 500;
var Baton: [0..tasks] sync int;
Baton[tasks].writeEF(0);
coforall i in 0..<tasks do Baton[i].writeEF(Baton[i + 1].readFE() + 1);
writeln(Baton[0].readFE());

// These spin, and never tell the runtime that they are waiting.
var Arrived: [1..40] sync bool;
coforall i in 1..40 {
  Arrived[i].writeEF(true);
  for other in Arrived do while !other.isFull { }
}

var arrivals: atomic int;
coforall i in 1..40 { arrivals.add(1); arrivals.waitFor(40); }

record Channel { var slot: sync (int, real); }
proc produce(const ref channel: Channel) do for i in 1..200 do channel.slot.writeEF((i, 0.5));
proc increment(total: sync int) do total.writeEF(total.readFE() + 1);

var channel: Channel, sum: real;
cobegin with (ref sum) {
  produce(channel);
  produce(channel);
  for i in 1..400 { const (a, b) = channel.slot.readFE(); sum += a * b; }
}
count.writeEF(0);
coforall i in 1..20000 do increment(count);
forall i in 1..100 do increment(count);
writeln(sum, " ", count.readFE());
