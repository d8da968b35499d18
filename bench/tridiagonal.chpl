// Implicit vertical diffusion: a Thomas solve for each column, with scratch arrays of its own.
use Time;

config const levels = 64, columns = 1 << 21, reps = 10;

on here.gpus[0] {
  var Diffusivity, Temperature: [1..levels, 1..columns] real;
  forall (k, c) in Temperature.domain {
    Diffusivity[k, c] = (1 + (k + 2 * c) % 5) / 16.0;
    Temperature[k, c] = ((3 * k + 5 * c) % 17): real;
  }

  var clock: stopwatch;
  for rep in 0..reps {
    if rep == 1 then clock.start();   // repetition 0 is the warm-up
    forall c in 1..columns {
      var upper, rhs: [1..levels] real;

      // Diffusivity[k, c] joins level k to the next. Nothing flows through the ends.
      const first = if levels > 1 then Diffusivity[1, c] else 0.0;
      var scale = 1 / (1 + first);
      upper[1] = -first * scale;
      rhs[1] = Temperature[1, c] * scale;
      for k in 2..levels {
        const below = Diffusivity[k-1, c], above = if k < levels then Diffusivity[k, c] else 0.0;
        scale = 1 / (1 + below + above + below * upper[k-1]);
        upper[k] = -above * scale;
        rhs[k] = (Temperature[k, c] + below * rhs[k-1]) * scale;
      }

      Temperature[levels, c] = rhs[levels];
      for k in 1..<levels by -1 do Temperature[k, c] = rhs[k] - upper[k] * Temperature[k+1, c];
    }
  }
  clock.stop();

  // Of squares, because diffusion keeps the plain sum.
  writef("checksum %.12er\n", (+ reduce (Temperature * Temperature)): real);
  writef("ms %.6dr\n", clock.elapsed() * 1000 / reps);
}
