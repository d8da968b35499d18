// A loop that writes a host array falls back to the host, which only @gpu.assertEligible allows.
use GPU;
config const attribute = true;

var Totals: [1..3] int;
on here.gpus[0] {
  @gpu.assertEligible forall i in 1..3 do Totals[i] = i;
  writeln(Totals);
  if attribute {
    @assertOnGpu forall i in 1..3 do Totals[i] = 0;
  }
  forall i in 1..3 {
    assertOnGpu();
    Totals[i] = 0;
  }
}
