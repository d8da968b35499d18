// Task intents: reduce, ref, in, and variables private to a task.
var sum = 100, least = 50, most = -1.0;
forall i in 1..1000 with (+ reduce sum, min reduce least, max reduce most) {
  sum += i;
  least reduce= i + 60;
  most = max(most, i / 4.0);
}
writeln((sum, least, most));
forall i in 1..0 with (+ reduce sum) do sum += 1;
writeln(sum);

var cells = 0;
forall i in 1..10 with (+ reduce cells) do forall j in 1..i with (+ reduce cells) do cells += 1;
writeln(cells);

var found = 0;
forall i in 1..1000 with (ref found) do if i * i == 529 then found = i;
writeln(found);

var A: [1..4] int, scratch = 7;
forall i in 1..4 with (in scratch, ref A) { scratch = i; A[i] = scratch; }
writeln(A, " ", scratch);
forall i in 1..4 with (const in scratch, var twice: int) { twice = 2 * i; A[i] = twice + scratch; }
writeln(A);
