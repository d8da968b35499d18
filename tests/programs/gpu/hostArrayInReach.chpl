// A kernel reads such an array of the host's in place, so it ends before the host changes that.
class Table { var values: [1..4] int = 1..4; }
const first = new Table(), second = new Table();

proc copy(ref To, const ref From) do forall i in To.domain do To[i] = From[i];

on here.gpus[0] {
  var Chosen, Copied: [1..4] int;
  forall i in 1..4 do Chosen[i] = (if i > 2 then first.borrow() else second.borrow()).values[i];
  ref Values = first.values;
  copy(Copied, Values);
  Values[2] = 0;
  writeln(Chosen, " ", Copied);
}
