// Only the two columns change.
var Host: [1..10, 1..10] int;
on here.gpus[0] {
  var Columns: [1..10, 1..2] int = Host[.., 4..5];
  Columns = 1;
  Host[.., 4..5] = Columns;
}
writeln(Host[7, ..], "|", + reduce Host, "|", && reduce (Host[.., 4..5] == 1));
