record counter { var count: int; }
var total: counter;

proc bump() do total.count += 1;
proc show(pair) {
  bump();
  writeln(pair);
}

show((total.count, 1));
show((total, 1));
