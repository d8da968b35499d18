// Sorted sets and maps, and parallel loops over those and the hashed ones.
use Heap, Map, Search, Set, Sort, SortedMap, SortedSet;

record byLastDigit { proc key(x: int) do return x % 10; }

var s = new sortedSet(int, [8, 2, 5, 2]), odd = new sortedSet(int, 1..7 by 2);
writeln(s, s | odd, s & odd, s - odd, s ^ odd, " ", (s & odd) < s);
writeln(s.kth(2), s.kth(4), s.lowerBound(5), s.upperBound(5), s.predecessor(2), s.successor(2));
writeln(new sortedSet(int, [19, 21, 9, 40], comparator = new byLastDigit()));

// The tree against an array of flags.
var many: sortedSet(int), isThere: [0..<1009] bool;
for i in 1..5000 {
  const x = i * i % 1009;
  if i % 3 == 0 then many.remove(x); else many.add(x);
  isThere[x] = i % 3 != 0;
}
const expected = for x in isThere.domain do if isThere[x] then x;
writeln(many.toArray().equals(expected), " ", && reduce [(x, y) in zip(many, expected)] x == y, " ",
        && reduce [k in expected.domain] many.kth(k + 1)(1) == expected[k]);

var ages = new sortedMap(string, int, comparator = new reverseComparator());
for (name, age) in [("al", 3), ("cy", 4), ("bo", 5), ("al", 1)] do ages[name] += age;
var copy = ages;
writeln(copy.getAndRemove("bo"), " ", copy, " ", ages, " ", ages - copy, " ", ages.getValue("di", 0));

// A removal leaves a gap in the table, which a follower must not count.
var numbers = new set(int, 1..100), squares: map(int, int), listed: [0..<99] int;
numbers.remove(1);
for x in numbers do squares[x] = x * x;
squares.remove(2);
forall (place, x) in zip(listed, numbers) do place = x;
forall square in squares.values() do square += 1;
writeln(+ reduce listed, " ", + reduce numbers, " ", + reduce squares.values(), " ",
        && reduce [(k, v) in zip(squares.keys(), squares.values())] v == k * k + 1);

writeln(createHeap([2, 1, 3], comparator = new reverseComparator()).top(), " ",
        binarySearch([21, 15, 9], 5, comparator = new byLastDigit()), " ",
        new defaultComparator().keyPart("ab", 1), new reverseComparator().keyPart(0: uint(8), 1));
