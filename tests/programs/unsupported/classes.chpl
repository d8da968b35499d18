// Classes.
class Node { var value: int; }
var node = new Node(1);
