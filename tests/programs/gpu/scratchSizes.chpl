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
}
