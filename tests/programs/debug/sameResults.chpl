// Showing variables to a debugger changes neither the results nor where loops run.
use GpuDiagnostics;

record grid { var cells: [1..4] int; var offset: int; }

proc shifted(const ref g: grid, i: int) do return g.cells[i] + g.offset;
inline proc first(pair, unused) do return pair[0];

on here.gpus[0] {
  var g: grid;
  g.offset = 10;
  var total = 0;
  startGpuDiagnostics();
  @assertOnGpu forall (cell, i) in zip(g.cells, 1..4) {
    const (low, high) = (i, i * i);
    ref same = cell;
    same = first((high, low), g);
  }
  @assertOnGpu forall i in 1..4 with (+ reduce total) {
    for part in (1, 2.5) do total += part: int;
    total += shifted(g, i);
  }
  stopGpuDiagnostics();
  writeln(g.cells);
  writeln(total);
  writeln(getGpuDiagnostics()[0].kernel_launch);
}
