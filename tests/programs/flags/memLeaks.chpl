// `--memLeaks` lists what is never freed, and nothing else. An object has a header of 16 bytes.
class Node { var value: int; }
var text = "a" * 100, A: [1..10] real, own = new Node();
for i in 1..3 do new unmanaged Node(i);
