// Collections that keep an order read back what they wrote, and put other input in order.
use IO, JSON, Heap, SortedMap, SortedSet;

type queueType = heap(int, false, defaultComparator);

record state {
  var queue: queueType, seen: sortedSet(int), ages: sortedMap(string, int);
}

var saved: state;
for i in [3, 9, 4] { saved.queue.push(i); saved.seen.add(i); saved.ages.add("n" + i: string, i); }

proc goRound(type writing, type reading) {
  const store = openMemFile();
  store.writer(locking = false, serializer = new writing()).write(saved);
  var back = store.reader(locking = false, deserializer = new reading()).read(state);
  writeln(back.queue.consume(), " ", back.seen, " ", back.ages);
}

goRound(defaultSerializer, defaultDeserializer);
goRound(jsonSerializer, jsonDeserializer);
goRound(binarySerializer(true), binaryDeserializer(true));

var unordered = fromJson("[1, 5, 2, 8, 3]", queueType);
writeln(unordered.consume());
writeln(isCopyableType(state), " ", isConstCopyableType(owned RootClass?), " ",
        isProcedure(proc(x: int) { return x; }), " ", isProcedureType(int));
