// A field or a component of an element is passed by reference, also to a procedure that launches.
record vector {
  var x, y: real;
  proc ref scale(factor: real) { x *= factor; y *= factor; }
}
record particle { var id: int; var at: vector; var spin: 3*int; }

proc bump(ref value) { value += 1; }

proc bumpAroundLaunch(ref value: int, ref Particles: [] particle) {
  value += 1;
  forall p in Particles do p.spin[2] *= 10;
  value += 1;
}

proc exercise() {
  var Particles: [1..2] particle;
  bump(Particles[2].at.y);
  Particles[2].at.scale(3);
  forall i in 1..2 do bump(Particles[i].spin[i]);
  bumpAroundLaunch(Particles[2].spin[2], Particles);
  writeln(Particles);
}

exercise();
on here.gpus[0] do exercise();

var Pairs: [1..2] (int, real);
ref second = Pairs[2][1];
second = 0.5;
writeln(Pairs);
