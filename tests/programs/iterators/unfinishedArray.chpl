// If an error interrupts the making of an array, the elements made so far are destroyed, once each.
var alive = 0;

record sample {
  var value: int;
  proc init(value = 0) { this.value = value; alive += 1; }
  proc init=(other: sample) { this.value = other.value; alive += 1; }
  proc deinit() { alive -= 1; }
}

proc measure(i: int, bad: int) throws {
  if i == bad then throw new Error("bad " + i: string);
  return new sample(i);
}

iter measurements(bad: int) throws {
  for i in 1..6 do yield measure(i, bad);
}

for bad in [1, 4, 0] {
  try {
    const grid = for (i, j) in {0..1, 1..3} do measure(3 * i + j, bad);
    writeln(grid.domain, " ", grid[0, 3].value, " ", grid[1, 1].value, " ", alive);
  } catch e {
    writeln(e.message(), " ", alive);
  }

  try {
    const all = measurements(bad);
    writeln(all.domain, " ", all[5].value, " ", alive);
  } catch e {
    writeln(e.message(), " ", alive);
  }
}
writeln(alive);
