// Lists, maps, sets and sorting.
use List, Map, Set, Sort;

var words: list(string) = ["b", "d"];
words.pushBack("e");
words.insert(0, "a");
words.insert(2, ["c", "c"]);
writeln(words, " ", words.find("c"), " ", words.count("c"), " ", words.insert(9, "x"));
write(words.remove("c", 0), " ", words.popBack(), " ", words.getAndRemove(0), " ");
writeln(words.first, words.last);
var copy = words;
copy[0] += "!";
words.pushBack(words);
writeln(words, " ", copy, " ", copy == words, " ", words.toArray().domain);

var numbers = new list(1..3);
ref first = numbers[0];
for i in 4..1000 do numbers.pushBack(i);
first = 1000;
forall n in numbers do n *= 2;
writeln(numbers[0], " ", + reduce numbers, " ", numbers.size);

var safe: list(int, parSafe = true), seen: set(int, parSafe = true);
forall i in 1..500 with (ref safe, ref seen) {
  safe.pushBack(i);
  seen.add(i % 7);
}
safe.sort();
writeln(safe == new list(1..500), " ", seen.size);

class Node {
  var id: int;
  proc deinit() do write("~", id, " ");
}

{
  var nodes: list(owned Node), byName: map(string, shared Node);
  for id in 1..3 do nodes.pushBack(new Node(id));
  nodes.getAndRemove(1);
  byName.add("four", new shared Node(4));
  byName.addOrReplace("four", new shared Node(5));
  write(nodes[1].id, byName["four"].id, " ");
}
writeln();

var counts: map(string, int);
for word in "the cat and the hat and the bat".split() do counts[word] += 1;
writeln(counts.remove("cat"), " ", counts, " ", counts.contains("cat"), " ", counts.get("dog", -1), " ",
        counts.add("the", 0), " ", + reduce counts.values());
try {
  writeln(counts["dog"]);
} catch e: KeyNotFoundError {
  writeln(e.message(), " ", counts.size);
}

var squares = new map((int, real), list(int));
for i in 1..2000 do squares[(i % 1000, 0.5)].pushBack(i * i);
for i in 0..<1000 by 2 do squares.remove((i, 0.5));
var twin = squares;
twin[(-1, 0.0)].pushBack(0);
writeln(squares.size, " ", squares[(3, 0.5)], " ", twin == squares, " ", twin.getAndRemove((-1, -0.0)), " ",
        twin == squares);

const odd = new set(int, 1..9 by 2), small = new set(int, [3, 1, 2, 3]);
writeln(odd | small, odd & small, odd - small, odd ^ small, " ", odd & small < odd, " ", odd.isDisjoint(small));

record caseless: hashable {
  var word: string;
  proc hash() do return word.toLower().hash();
  operator ==(a: caseless, b: caseless) do return a.word.toLower() == b.word.toLower();
}
writeln(new set(caseless, [new caseless("Ab"), new caseless("aB")]));

record byLength: keyComparator { proc key(s) do return s.size; }
record descending: relativeComparator { proc compare(a, b) do return b - a; }
record byDigits: keyPartComparator {
  proc keyPart(n, i) {
    const digits = n: string;
    return if i < digits.size then (keyPartStatus.returned, digits.byte(i)) else (keyPartStatus.pre, 0: uint(8));
  }
}

var names = ["pear", "fig", "apple", "kiwi", "yam"], A = [10, 9, 100, 1];
sort(names, new byLength());
writeln(names, " | ", sorted(names), " | ", sorted(names, new reverseComparator(new byLength())));
writeln(sorted(A, new descending()), " | ", sorted(A, new byDigits()), " | ", isSorted(A));

on here.gpus[0] {
  var B = [i in 0..<50_000] i * 7919 % 50_000;
  sort(B);
  writeln(isSorted(B), " ", && reduce (B == B.domain));
}

// An array that is made from an iterator of references holds copies.
var spelt = counts.keys();
spelt[0] += "!";
const fixed = [(1, 2), (3, 4)];
ref pair = fixed[1];
proc sum((a, b)) do return a + b;
proc bump(ref count = 0) do count += 1;
bump();
var corners = new set(A.type);
for corner in (A, A + 1, A) do corners.add(corner);
writeln(spelt, " ", counts.contains("the"), " ", pair, " ", sum(fixed), " ", corners.size);
