// Assigning to a domain resizes the arrays over it, which keep the elements that they still have.
var D = {1..3}, A: [D] int = 1..3;
var Copy = A, Doubled = 2 * A, Squares = [i in D] i * i;
var Unused, Like: [A.domain] real;
Like += 0.5;
// None of these is over D.
var E = D, F = A.domain, OverE: [E] int, OverF: [F] int, Sliced = A[1..2], Fixed: [1..3] int;
proc over(d) { var Made: [d] string = "s"; return Made; }
proc beside(X: [?d]) { var Made: [d] bool = true; return Made; }
var Words = over(D), Flags = beside(A);
D = {2..5};
writeln(A, "|", Copy, "|", Like, "|", Doubled, "|", Squares, "|", Words, "|", Flags, "|", A.domain);
writeln((E, OverE.size, OverF.size, Sliced.size, Fixed.size));
E = 1..0;
writeln((OverE.size, A.size));

proc grow(ref d) do d = d.expand(1);
proc locals() {
  var Plane = {1..2, 1..2}, M: [Plane] int = [(i, j) in Plane] 10 * i + j, sum = 0;
  ref Same = M;
  for step in 1..2 {
    forall x in M do x += 1;
    sum += M.size + M[2, 2];
    if step == 1 then grow(Plane); else Plane = {2..3, 0..2};
  }
  writeln(Same, " ", sum);

  var Strided: domain(1, strides = strideKind.any) = {1..9 by 2}, S: [Strided] int = Strided;
  Strided = {3..12 by -3};
  writeln(S, " ", S[9]);
}
locals();

record Noisy {
  var id = 7;
  proc deinit() do write("~", id, " ");
}
{
  var Few = {1..2}, N: [Few] Noisy;
  N[1].id = 1;
  N[2].id = 2;
  Few = {2..3};
  writeln(N);
}
writeln();

var Rows = {1..0}, Columns = {1..1}, Jagged: [Rows] [Columns] int, Three: [1..3] [Columns] int;
Rows = {1..2};
Jagged[2][1] = 5;
Columns = {1..2};
Rows = {1..3};
var Twin = Jagged;
Rows = {2..4};
writeln(Jagged, "|", Twin, "|", Three[3].size);

record Stack {
  type t;
  var room = {0..<1}, items: [room] t, size: int;
  proc ref push(x: t) {
    if size == room.size then room = {0..<2 * size};
    items[size] = x;
    size += 1;
  }
}
proc filled(n) { var s: Stack(int); for i in 1..n do s.push(i); return s; }
var first = filled(2), second = first, Stacks: [1..2] Stack(int);
second.push(9);
Stacks[2] = second;
Stacks[1].push(4);
first <=> Stacks[1];
writeln(first.items, "|", second.items, "|", Stacks[1].items, "|", Stacks[2].items);

on here.gpus[0] {
  var Line = {1..4}, Device: [Line] int = 1..4, Pairs: [Line] (int, real);
  Device[4] = 40;
  Line = {3..6};
  @assertOnGpu forall i in Line do Device[i] += i;
  on Locales[0] do Line = {4..7};
  writeln(Device, " ", Device.locale.isGpu(), " ", Pairs.size);
}

class Table {
  var keys: domain(1);
  var Values: [keys] real, Owners: [keys] owned Table?;
  proc grow(n: int) do keys = 1..n;
}
on here.gpus[0] {
  const table = new Table();
  table.grow(2);
  table.Values = 1.5;
  table.Owners[1] = new Table();
  table.Owners[1]!.grow(4);
  table.grow(3);
  writeln(table.Values, " ", table.Owners[1]!.Values.size, " ", table.Owners[3], " ", table.keys.locale);
}
