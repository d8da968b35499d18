// A linked list owns its elements, and a copy has its own.
use IO, LinkedLists;

var words = makeList("b", "c"), copy = words;
words.prepend("a");
words.append("d", "e");
words.remove("e");
words.remove("absent");
words.last() += "!";
writeln(words, " | ", copy, " | ", words.size, " ", words.contains("c"), " ", words == copy);

copy.concat(copy);
writeln(copy.pop_front(), " | ", copy, " | ", copy.first());
copy = words;
words.destroy();
words.append("z");
writeln(words, " | ", copy);

var numbers: LinkedList(int);
openStringReader("3 1 4\n1 5").read(numbers);
writeln(numbers, " ", + reduce numbers.these());
