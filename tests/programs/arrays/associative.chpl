// Associative domains keep their indices in the order of adding, until one is removed.
var Names = {"ann", "bo", "ann"}, Ages: [Names] int = 7;
Names += "cy";
Ages["bo"] += 1;
var Twice = 2 * Ages, Copy = Ages, Lengths = [name in Names] name.size, Apart = Ages.domain;
Apart -= "ann";
Names += ["di", "bo"];
writeln(Names, Apart, Ages, "|", Twice, "|", Copy["bo"], "|", Lengths, "|", + reduce Ages);
writeln((Names.remove("ann"), Names.remove("ann"), Names.contains("di"), Ages.size, Ages["cy"]));
forall (name, age) in zip(Names, Ages) do age += name.size;
Names = {"bo", "ed"};
for name in Names.sorted() do write(name, "=", Ages[name], " ");
writeln(Names.type: string, " ", isDomain(Names), " ", Ages.isAssociative());

const Odd = {1, 3, 5}, Small: domain(int) = 1..3;
writeln(((Odd & Small) == {3, 1}, Odd | Small, Odd - Small, (Odd ^ Small) == {2, 5}, Odd + 7, Odd.isSubset(Small)));

// The array keeps its domain alive, and assignment goes by index.
proc legs() do return ["bird" => 2, "cat" => 4, "bird" => 3];
proc total(const X: [?D] int) { var sum = 0; for i in D do sum += X[i]; return sum; }
var Other = ["cat" => 0, "bird" => 0];
Other = legs();
writeln(legs(), "|", Other, "|", total(Other));

record Point { var x, y: int; }
record Tally {
  var seen: domain(Point);
  var Counts: [seen] int, Rows: [seen] [1..2] real;
  proc ref note(p: Point) { seen += p; Counts[p] += 1; Rows[p][2] += 0.5; }
}
var first: Tally;
for x in (1, 2, 1) do first.note(new Point(x, 0));
var second = first;
second.note(new Point(3, 0));
first.seen.clear();
writeln(first.Counts.size, "|", second.Counts, "|", second.Rows);

// Many additions and removals, from several tasks and against a plain array.
var Set: domain(int, parSafe = true), Squares: [Set] int, Expected: [0..<3000] bool;
forall i in 0..<3000 with (ref Set) do Set += i * 7 % 3000;
for i in Set do Squares[i] = i * i;
Expected = true;
for i in 0..<4000 { const k = i * i % 3000; Set -= k; Expected[k] = false; }
var agrees = Set.size == + reduce Expected;
for i in 0..<3000 do
  agrees &&= Set.contains(i) == Expected[i] && (!Expected[i] || Squares[i] == i * i);
writeln(agrees);

on here.gpus[0] {
  var Keys = {10, 20}, Values: [Keys] int = 1;
  for k in 30..90 by 10 do Keys += k;
  Keys -= 10;
  Values += 1;
  forall k in Keys do Values[k] *= k;
  writeln(+ reduce Values);
}
writeln(Ages["zed"]);
