// Iterators in loops, zips and expressions, and what runs when a loop leaves one early.
iter fibonacci() {
  var (a, b) = (0, 1);
  while true { yield a; (a, b) = (b, a + b); }
}

iter noisy(name: string, n: int) {
  defer writeln(name, " ends");
  for i in 1..n {
    if i == 4 then return;
    yield i;
  }
}

for (i, f) in zip(1..8, fibonacci()) do write(f, " ");
writeln();
for (a, b, c) in zip(noisy("a", 2), fibonacci(), noisy("c", 2)) do writeln(a, b, c);
label outer for i in noisy("outer", 9) {
  for j in noisy("inner", 9) {
    if j == 2 && i == 1 then continue outer;
    if j == 3 then break outer;
    writeln(i, j);
  }
}

proc firstAbove(limit) {
  for f in fibonacci() do if f > limit then return f;
  return -1;
}
writeln(firstAbove(100));

iter upTo(n) do for i in 1..n do yield i;
const squares = upTo(5) ** 2, odd = for i in upTo(9) do if i % 2 == 1 then i;
writeln(squares, " ", squares.domain, " | ", odd, " | ", + reduce upTo(100), " ", upTo(0).size);
var A: [3..6] real = upTo(4);
writeln(A, " | ", [x in A] if x > 2 then x / 2);
for (x, y) in zip(upTo(2), [i in 1..6] if i % 3 == 0 then i) do write(x, ":", y, " ");
writeln();

class Tree {
  const key: string;
  var left, right: owned Tree?;
  iter these(): string {
    if left then for k in left! do yield k;
    yield key;
    if right then for k in right! do yield k;
  }
}
const tree = new Tree("b", new Tree("a"), new Tree("d", new Tree("c"), new Tree("e")));
for k in tree { write(k); if k == "d" then break; }
writeln();

class Source { iter values() { yield 1; } }
class Longer: Source { override iter values() { yield 2; yield 3; } }
for source in [new Source(), new Longer(): owned Source] do writeln(source.values());

record Pair {
  var items: 2 * int;
  iter ref these() ref { yield items(0); yield items(1); }
  iter these() const ref { write("(read) "); yield items(0); yield items(1); }
  proc ref this(i) ref { write("(set) "); return items(i); }
  proc this(i) do return items(i);
}
var pair: Pair;
for (x, i) in zip(pair, 5..) do x = i;
pair[1] += 10;
const fixed = pair;
for x in fixed do write(x, " ");
writeln(fixed[0]);

const names = ["one" + "!", "two" + "!"];
iter each() const ref do for name in names do yield name;
var copies = each();
copies[0] += "?";
writeln(copies, " ", names);

iter failing() throws { yield 1; throw new Error("no more"); }
try { for (a, b) in zip(fibonacci(), failing()) do writeln(a + b); } catch e { writeln(e.message()); }
try { for a in noisy("tried", 3) do if a == 2 then throw new Error("stop"); } catch e { writeln(e.message()); }

for (a, b) in zip(upTo(3), 1..2) do write(a + b, " ");
