// A slice names its array's elements by their indices, whatever happens to the array's domain.
proc exercise() {
  var Span = {1..6};
  var Data: [Span] int = Span;
  ref middle = Data[2..3], odd = Data[1..5 by -2], renamed = Data.reindex(11..16);
  ref ofRenamed = renamed[14..15];
  Span = {-1..8};
  middle = 50;
  ofRenamed *= 10;
  Data[1] = 7;
  writeln(Data, " | ", odd, " | ", renamed);

  // Out of bounds for a while, and unused meanwhile.
  Span.clear();
  Span = {2..3};
  middle[3] = 4;
  writeln(Data, " | ", middle);

  var Box = {1..2, 1..3};
  var Table: [Box] int;
  ref row = Table[2, ..], column = Table[.., 3], corner = Table[1..2, 1..2];
  Box = {0..2, 1..4};
  row = 1;
  column += 2;
  corner += 4;
  writeln(Table);

  var Steps: domain(1, strides = strideKind.any) = {0..8 by 2};
  var Strided: [Steps] int = Steps;
  ref fours = Strided[0..8 by 4];
  Steps = {0..8 by -1};
  fours += 1;
  writeln(fours, " | ", Strided[4], " ", Strided[5], " ", Strided[6]);
}

exercise();
on here.gpus[0] do exercise();

proc growUnder(ref slice: [] string, ref Keys: domain(1)) {
  Keys = {0..3};
  slice[2] += "!";
}

var Keys = {1..2};
var Words: [Keys] string = ["a", "b"];
growUnder(Words[2..2], Keys);
writeln("/".join(Words));
