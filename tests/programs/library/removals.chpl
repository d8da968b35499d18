// Collections stay right while elements come and go, and do not compare more than they must.
use List, Map, Random, Set, SortedMap, SortedSet;

var stream = new randomStream(int, seed = 1);

// A list is the model of a set's order, and an array that of a list.
{
  var s: set(int), order: list(int), wrong = 0;
  for step in 1..6000 {
    const x = stream.next(0, 199), grows = step / 1000 % 2 == 0;
    if stream.next(0, 9) < (if grows then 7 else 1) {
      if !s.contains(x) then order.pushBack(x);
      s.add(x);
    } else {
      wrong += s.remove(x) != (order.remove(x) == 1);
    }
    if step == 4500 { s.clear(); order.clear(); }
    wrong += !s.toArray().equals(order.toArray());
    if step % 100 == 0 then forall (a, b) in zip(order, s) with (+ reduce wrong) do wrong += a != b;
  }
  var l: list(string), model: [-3000..3000] string, low = 0, high = 0;
  for step in 1..3000 {
    const text = step: string;
    select if l.isEmpty() then 0 else stream.next(0, 5) {
      when 0 { l.pushBack(text); model[high] = text; high += 1; }
      when 1 { l.insert(0, text); low -= 1; model[low] = text; }
      when 2 { l.insert(0, [text, "x"]); low -= 2; model[low..#2] = [text, "x"]; }
      when 3 { wrong += l.popBack() != model[high - 1]; high -= 1; }
      otherwise { wrong += l.getAndRemove(0) != model[low]; low += 1; }
    }
    wrong += !l.toArray().equals(model[low..<high]);
  }
  writeln(wrong, " wrong");
}

// A loop may remove its own element, and later ones.
{
  var m: map(int, string);
  for i in 1..12 do m[i] = i: string;
  m.remove(5);
  for key in m.keys() {
    write(key, " ");
    for gone in key..#2 do m.remove(gone);
  }
  writeln(m.size);
}

var comparisons = 0, hashes = 0;

record window {
  var r: range;
  proc hash() { hashes += 1; return r.hash(); }
}

operator ==(a: window, b: window) { comparisons += 1; return a.r == b.r; }

{
  var big, small: set(window);
  for i in 1..1000 do big.add(new window(i..#10));
  writeln(comparisons, " comparisons");
  for i in (700, -1, 3) do small.add(new window(i..#10));
  hashes = 0;
  writeln(big & small, " ", big.isDisjoint(small), " ", big <= small);
  big ^= small;
  big -= small;
  writeln(big.size, " ", hashes < 30);
  writeln((1..0).hash() == (7..3).hash(), " ", (1..9 by 2).hash() == (1..10 by 2).hash(), " ",
          (4..4 by 3).hash() == (4..5 by 2).hash(), " ",
          (1.. by 2 align 0).hash() == (2.. by 2).hash(), " ", (1..).hash() == (2..).hash());
}

{
  var a = new sortedSet(int, 1..6), b = new sortedSet(int, [5, 9]);
  writeln(a & b, " ", a.isIntersecting(b));
  a ^= b;
  b ^= b;
  writeln(a, " ", b);
  var m, n = new sortedMap(int, int);
  for i in 1..3 do m[i] = i;
  for i in 3..4 do n[i] = -i;
  writeln(m & n);
  m ^= n;
  writeln(m);
  m -= n;
  writeln(m);
  m += n;
  writeln(m);
}
