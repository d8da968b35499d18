use MemDiagnostics;

const before = memoryUsed();
proc show() do writeln((memoryUsed() - before) / 1000);
{
  var D = {1..1000};
  var A: [D] real, B: [1..500] int(16);
  show();
  D = {1..3000};
  show();
}
show();
