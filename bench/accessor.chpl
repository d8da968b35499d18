// A five-point stencil through a record's accessor, with an equation of state chosen at run time.
use Time;

config const n = 8192, state = "polytropic", reps = 20;

record Field {
  const side: int;
  var data: [0..<side*side] real;

  proc ref this(i: int, j: int) ref { return data[i * side + j]; }
  proc const this(i: int, j: int) const ref { return data[i * side + j]; }
}

class EquationOfState {
  proc pressure(density: real): real { return 0.0; }
}

class Acoustic: EquationOfState {
  const stiffness, restDensity: real;
  override proc pressure(density: real): real { return stiffness * (density - restDensity); }
}

class Polytropic: EquationOfState {
  const coefficient: real;
  override proc pressure(density: real): real { return coefficient * density * density; }
}

proc equationNamed(name: string): owned EquationOfState {
  if name == "acoustic" then return new Acoustic(2.25, 1.0);
  if name != "polytropic" then halt("state must be acoustic or polytropic");
  return new Polytropic(0.5);
}

proc step(const ref now: Field, ref next: Field, const ref eos: owned EquationOfState) {
  forall (i, j) in {1..<now.side-1, 1..<now.side-1} with (ref next) do
    next[i, j] = 0.2 * (now[i, j] + now[i-1, j] + now[i+1, j] + now[i, j-1] + now[i, j+1])
                 - 0.001 * eos.pressure(now[i, j]);
}

on here.gpus[0] {
  const eos = equationNamed(state);
  var u, v = new Field(n);
  forall (i, j) in {1..<n-1, 1..<n-1} with (ref u) do u[i, j] = ((3 * i + 5 * j) % 17): real;

  var clock: stopwatch;
  for rep in 0..reps {
    if rep == 1 then clock.start();   // repetition 0 is the warm-up
    step(u, v, eos);
    step(v, u, eos);
  }
  clock.stop();

  writef("checksum %.12er\n", (+ reduce u.data): real);
  writef("ms %.6dr\n", clock.elapsed() * 1000 / reps);
}
