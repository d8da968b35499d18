proc squares(n, out table) { table = [i in 1..n] i * i; }
proc split(out low, out high) {
  low = [1, 2];
  high = ["three"];
  return low.size + high.size;
}

var global;
squares(2, global);
writeln(global);

proc main() {
  var table;
  squares(3, table);
  table[1] += 1;
  const low, high;
  writeln(table, " over ", table.domain);
  const count = split(low, high);
  writeln(low, " ", high, " ", count);
}
