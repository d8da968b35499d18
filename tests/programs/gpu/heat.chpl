// A two-dimensional stencil gives the same result on a GPU and on the CPU.
proc diffuse(place: locale) {
  const Whole = {0..32, -5..40}, Inside = Whole.expand(-1);
  var Result: [Whole] int;
  on place {
    var Now, Next: [Whole] int;
    Now[16, 20] = 4 ** 6;
    for 1..6 {
      forall (i, j) in Inside do Next[i, j] = (Now[i-1, j] + Now[i+1, j] + Now[i, j-1] + Now[i, j+1]) / 4;
      Now <=> Next;
    }
    Result = Now;
  }
  return Result;
}

const OnGpu = diffuse(here.gpus[0]);
// Of the 4096 walks of six steps, (6 choose 3)^2 end where they began.
writeln(OnGpu[16, 20], " ", + reduce OnGpu, " ", OnGpu.equals(diffuse(here)));
