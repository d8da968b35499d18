// The call form of the assertion is checked at compile time too.
use GPU;
pragma "no gpu codegen" proc hostOnly() { }
on here.gpus[0] do foreach i in 1..3 {
  assertOnGpu();
  hostOnly();
}
