// The size of a scratch array may come from a task's own array, or from data in one arm of a choice.
// It does not matter that the program resizes other arrays.
config const m = 4;

record Trace {
  var indices: domain(1);
  var samples: [indices] real;
}

record Workspace {
  var values: [1..m] int;
}

class Model {
  const width: int;
}

proc ones(count: int) throws {
  var all: [1..count] int = 1;
  if count > 2 then throw new Error("too many: " + count: string);
  return all;
}

iter squares() {
  for k in 1.. do yield k * k;
}

proc firstSquares(count: int) {
  var all: [1..count] int;
  for (one, square) in zip(all, 1..count) do one = square ** 2;
  for square in squares() do if square > count then break; else all[1] += 1;
  return all;
}

proc padded(const ref trace: Trace) {
  var marks: [0..trace.indices.size] int = 1;
  return + reduce marks;
}

on here.gpus[0] {
  var Traces: [1..3] Trace, Got: [1..3] int, Table: [1..3, 1..m] int = 2;
  for i in 1..3 do Traces[i].indices = {1..i};

  @assertOnGpu forall i in 1..3 with (var own: [1..m] int, var work: Workspace) {
    own = i;
    work.values = 1;
    const same = own, more = own + 1, held = work.values;
    Got[i] = + reduce (same * more + held);
  }
  writeln(Got);

  @assertOnGpu forall i in 1..3 do Got[i] = if i == 1 then 0 else padded(Traces[i]);
  writeln(Got);

  var levels = {1..2};
  levels = {1..m};
  @assertOnGpu forall i in 1..3 {
    var total = 0;
    for k in 1..i do total += padded(Traces[k]);
    const row = Table[i, ..];
    var column: [levels] int = total;
    Got[i] = + reduce (row + column);
  }
  writeln(Got);

  const model = new Model(m);
  @assertOnGpu forall i in 1..3 with (var last: [1..model.width] int, var next: [1..m] int) {
    last = 1;
    next = i;
    last <=> next;
    const front = 2 * last[1..i];
    Got[i] = + reduce front + next[m];
  }
  writeln(Got);

  const bases = "ACGT";
  @assertOnGpu forall i in 1..3 with (in levels) {
    var column: [levels] int = levels;
    const above = [level in column] if level > i then level;
    Got[i] = if bases[i] == "G" then 0 else + reduce above;
    try {
      Got[i] += 10 * ones(i).size;
    } catch {
      Got[i] = -Got[i];
    }
  }
  writeln(Got);

  @assertOnGpu forall i in 1..3 {
    const given = firstSquares(i);
    var twice: [1..given.size] int = 2 * given;
    Got[i] = + reduce twice;
  }
  writeln(Got);
}
