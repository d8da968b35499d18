// Kernels reach objects, collections, strings, and the arrays that those hold, wherever they were made.
use List, Map, Set;
config const n = 40, motif = "GAT";

class Shape { proc area(): int do return 0; }
class Square: Shape { var side: int; override proc area(): int do return side * side; }
class Bars: Shape {
  var Heights: [1..3] int;
  override proc area(): int do return + reduce Heights;
}

proc shapeFor(i: int): owned Shape {
  if i % 2 == 0 then return new Square(i);
  return new Bars([i, 2 * i, 3 * i]);
}

record cell {
  var steps: int;
  var Levels: [0..3] int;
}

class Node { var value: int; var next: unmanaged Node?; }

const madeOnHost = for i in 1..n do shapeFor(i);
var primes: set(int), names = new list(["ab", "GATTACA", "", "héllo"]), codes: map(string, int);
for p in (2, 3, 5, 7, 11, 13) do primes.add(p);
for (name, code) in zip(names, 1..) do codes[name] = 10 * code;

on here.gpus[0] {
  var Got: [1..n] int;
  const madeHere = for i in 1..n do shapeFor(i);
  @assertOnGpu forall i in 1..n do Got[i] = madeHere[i].area() + madeOnHost[i].area();
  writeln(&& reduce [i in 1..n] Got[i] == if i % 2 == 0 then 2 * i * i else 12 * i);

  for i in 1..2 {
    const one = shapeFor(i);
    @assertOnGpu forall g in Got do g = one.area();
    write(Got[n], " ");
  }
  writeln();

  // The host and kernels take turns at the same inner arrays.
  var Cells: [1..n] cell;
  for step in 1..3 {
    Cells[7].Levels[2] += 100;
    @assertOnGpu forall (c, i) in zip(Cells, 1..) {
      c.steps += 1;
      c.Levels[1..] += i;
    }
  }
  writeln(Cells[7]);

  var whole: cell;
  @assertOnGpu forall i in 0..3 with (ref whole) {
    whole.Levels[i] = i * i;
    if i == 3 then whole.steps = 9;
  }
  writeln(whole);

  var head: unmanaged Node?;
  for i in 1..5 do head = new unmanaged Node(i, head);
  @assertOnGpu forall i in 1..5 {
    var at = head;
    for 2..i do at = at!.next;
    at!.value *= 10 * i;
  }
  while head {
    const next = head!.next;
    write(head!.value, " ");
    delete head;
    head = next;
  }
  writeln();

  @assertOnGpu forall i in 1..n do Got[i] = primes.contains(i);
  writeln(+ reduce Got);

  @assertOnGpu forall i in 1..4 {
    const name = names[i - 1];
    Got[i] = codes.get(name, 0) + name.size + 100 * name.count("T") + 1000 * name.startsWith(motif);
  }
  writeln(Got[1..4]);

  const text = "GATTACA is a GAT" + "E";
  @assertOnGpu forall i in 0..<text.size - 2 do
    Got[i + 1] = 2 * (text[i..#3] == motif): int + text[i].isUpper(): int;
  writeln(Got[1..text.size - 2]);

  var Some: sparse subdomain({1..n}), Keys: domain(int);
  for i in 1..n by 10 { Some += i; Keys += i * i; }
  var A: [Some] int, B: [Keys] int;
  A.IRV = -1;
  @assertOnGpu forall i in Some do (A[i], B[i * i]) = (2 * i, 3 * i);
  @assertOnGpu forall i in 1..n do Got[i] = A[i] + (if Keys.contains(i * i) then B[i * i] else 0);
  writeln(Got[10..12], " ", + reduce Got);
}
