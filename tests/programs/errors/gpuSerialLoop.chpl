// A serial loop is never a kernel.
@assertOnGpu for i in 1..3 { }
