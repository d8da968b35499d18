class Potential {
  proc at(r: real) do return 1.0;
  proc load() throws { }
}
class Shifted: Potential {
  override proc at(r: real(32)) do return 2.0;
  override proc load() { }
}
const potential: owned Potential = new Shifted();
writeln(potential.at(1.0));
potential.load();
