// Two locales: reads and writes of another locale's scalars, strings, tuples and records.
record state { var step: int; var time: real; }

var residual = 8.0;
var title = "run";
var corner = (1, 2);
var clock = new state(0, 0.0);

proc advance(ref s: state, dt: real) {
  s.step += 1;
  s.time += dt;
  writeln("advancing on ", here.id, " a state that lives on ", s.locale.id);
}

on Locales[numLocales - 1] {
  var scratch = residual / 2;
  residual = scratch + here.id;
  title += "-" + here.id: string;
  corner(1) *= 10;
  advance(clock, 0.25);

  var copied = clock;
  copied.step = 99;
  writeln(residual.locale.id, " ", scratch.locale.id, " ", copied.locale.id);

  on residual do scratch += 100 + here.id;
  writeln(scratch);
}

writeln(residual, " ", title, " ", corner, " ", clock);
