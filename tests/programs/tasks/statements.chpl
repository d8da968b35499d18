// What each task statement waits for, and how its tasks see the variables around them.
record Noisy {
  var id: int;
  proc init(id: int) do this.id = id;
  proc init=(other: Noisy) do id = other.id + 100;
  proc deinit() do writeln("end of ", id);
}

var Squares: [1..5] int;
coforall i in Squares.domain do Squares[i] = i * i;
coforall (square, i) in zip(Squares[2..4], 1..) do square += i;
writeln(Squares);

var Pairs: [1..2] (int, string), Grid: [1..2, 1..3] int;
coforall (number, word) in Pairs { number = 7; word = "seven"; }
coforall (i, j) in Grid.domain { if j == 2 then continue; Grid[i, j] = 10 * i + j; }
coforall word in [i in 1..2] "n" + i: string do Pairs[if word == "n1" then 1 else 2](1) += word;
writeln(Pairs, "\n", Grid);

// Tasks start while the iterator runs, and keep what it yields.
var turn: sync bool;
iter words() { yield "a" + "b" * Squares[1]; turn.readFE(); yield "c" * Squares[1]; }
iter ends(ref X) ref { yield X[1]; yield X[5]; }
coforall word in words() { write(word); if word != "c" then turn.writeEF(true); }
coforall x in ends(Squares) do x = 0;
writeln(" ", Squares);

var left, right, sum = 1, most = 0.0;
cobegin with (ref left, ref right) { left = 2; right = 3; }
coforall i in 1..100 with (+ reduce sum, max reduce most) { sum += i; most reduce= i / 8.0; }
cobegin with (* reduce left) { left *= 5; left reduce= 7; }
writeln((left, right, sum, most));

// A task has the value from when it began, unless it asks for the variable.
proc snapshots() {
  var x = 1, go, seen: sync int, noisy = new Noisy(1);
  sync {
    begin { go.readFF(); seen.writeEF(x); }
    x = 2;
    go.writeEF(0);
    write(seen.readFE(), " ");
  }
  sync begin with (ref x) x += 1;
  sync begin with (in x) x += 100;
  writeln(x);
  sync begin with (in noisy) noisy.id += 1;
  sync begin writeln(noisy.id);
}
snapshots();

// `sync` waits for tasks that its tasks and their procedures begin; `coforall` does not.
var Marks: [1..8] int, gate: sync bool;
proc mark(i: int) do begin { gate.readFF(); Marks[i] = i; }
sync {
  coforall i in 1..4 do begin mark(i);
  forall i in 5..8 do mark(i);
  write(+ reduce Marks, " ");
  gate.writeEF(true);
}
writeln(+ reduce Marks);

proc leaveEarly() {
  for i in 1..3 do sync { begin Marks[i] = -i; if i == 2 then return; }
}
leaveEarly();
writeln(Marks[1..3]);

serial { begin write("a"); cobegin { write("b"); write("c"); } serial false do begin write("d"); }
serial Marks[1] < 0 { coforall i in 1..3 do write(i); forall i in 4..9 do write(i); }
writeln();

proc fibonacci(n: int): int {
  if n < 2 then return n;
  var a, b: int;
  proc setB() do b = fibonacci(n - 2);
  cobegin with (ref a) { a = fibonacci(n - 1); setB(); }
  return a + b;
}
writeln(fibonacci(18));

// The program outlasts its tasks, and so do its variables.
var last = new Noisy(9), done: sync bool;
begin { done.readFE(); for i in 1..1000 do currentTask.yieldExecution(); writeln("last ", last.id); }
done.writeEF(true);
