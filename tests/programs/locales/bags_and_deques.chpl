use DistributedBag, DistributedDeque;

var deque = new DistDeque(string, cap = 12, targetLocales = Locales[numLocales - 1..]);
for i in 1..13 do if i % 2 == 0 then deque.pushFront(i: string); else deque.pushBack(i: string);
writeln(deque.these(Ordering.FIFO), "; ", deque.these(Ordering.LIFO));
writeln(deque.pop(), deque.dequeue(), " ", deque.size, " ", deque.contains("3"));

var numbers = new DistDeque(int);
coforall loc in Locales do on loc do forall i in 1..50 do numbers.enqueue(i);
writeln(+ reduce numbers, " ", numbers.removeBulk(200).size, " ", numbers.popFront());

var bag = new distBag(int);
bag.addBulk(1..5, 0);
write(bag, " ");
writeln(bag.remove(0), " ", bag.contains(2));
on Locales[numLocales - 1] {
  writeln(bag.remove(0, victimPolicy.RING));
  bag.add(10, 0);
}
writeln(+ reduce bag, " ", bag.getSize(), " ", bag);
bag.clear();

// Visits a binary tree of depth 8.
var visited: atomic int;
bag.add(8, 0);
coforall loc in Locales do on loc do coforall task in 0..<here.maxTaskPar do while true {
  const (isThere, depth) = bag.remove(task);
  if !isThere then break;
  visited.add(1);
  if depth > 0 then bag.addBulk([depth - 1, depth - 1], task);
}
writeln(visited.read(), " ", bag.isEmpty());
