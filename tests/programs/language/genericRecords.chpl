// Records with type, param and untyped fields, and generic methods.
record Stack {
  type element;
  param capacity = 4;
  var items: capacity * element;
  var size = 0;
  proc ref push(in x: element) { items[size] = x; size += 1; }
  proc ref pop() { size -= 1; return items[size]; }
  proc map(type t) { var mapped: Stack(t, capacity); for i in 0..<size do mapped.push(items[i]: t); return mapped; }
  proc total() where isNumericType(element) { var sum: element; for i in 0..<size do sum += items[i]; return sum; }
  proc type describe() do return element: string + "/" + capacity: string;
}
var numbers = new Stack(int), words: Stack(string, capacity = 2);
numbers.push(1); numbers.push(2); words.push("a");
writeln((numbers.total(), numbers.map(real).total(), words.pop(), words.size, words.type.describe()));
writeln(numbers.type == Stack(int, 4), " ", words.element: string, " ", words.capacity);

record Grid {
  param rank: int;
  type t = real;
  const D: domain(rank);
  var Cells: [D] t;
  proc init(D: domain(?), fill) { rank = D.rank; t = fill.type; this.D = D; Cells = fill; }
}
const grid = new Grid({1..1, 1..2}, 7);
writeln(grid.Cells, " ", grid.rank);

record Wrapper { var content; }
operator +(a: Wrapper(?), b: Wrapper(?)) do return new Wrapper(a.content + b.content);
var Source = [1, 2];
var wrapped = new Wrapper(Source);
Source[0] = 9;
writeln(wrapped, new Wrapper(1) + new Wrapper(0.5));
var inferred: Wrapper(?) = new Wrapper("text");
writeln(inferred);

type Row = [1..3] int, Triple = 3 * real;
var row: Row, triple: Triple, alike: row.type = 2;
writeln(row, triple, alike);
