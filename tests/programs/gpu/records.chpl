// Records, tuples and enums in kernels, and records that hold arrays.
enum phase { solid, liquid, gas }
record Vector { var x, y: real(32); proc dot(other: Vector) do return x * other.x + y * other.y; }
operator +(a: Vector, b: Vector) do return new Vector(a.x + b.x, a.y + b.y);
record Padded { var flag: bool; var wide: int = -1; var small: int(8); var state: phase; var triple: 3 * int(16); }

record Field {
  var n: int, gain = 2;
  var Values: [1..n] int;
  proc ref fill() { @assertOnGpu forall i in 1..n with (ref this) do Values[i] = gain * i; }
  proc at(i: int) do return Values[i] + gain;
}
record Simulation { var before, after: Field; }

on here.gpus[0] {
  const shift = new Vector(1, 2), weights = (1, 10, 100);
  var Vectors: [1..2] Vector, Dots: [1..2] real;
  @assertOnGpu forall i in 1..2 do Vectors[i] = shift + new Vector(i: real(32), 0);
  Dots = Vectors.dot(shift);
  writeln(Vectors[2], " ", Dots);

  var Mixed: [0..2] Padded;
  @assertOnGpu forall i in 1..2 {
    ref m = Mixed[i];
    m.flag = true; m.small = -i: int(8); m.triple[i] = weights[i]: int(16);
    m.state = if i == 1 then phase.liquid else phase.gas;
  }
  writeln(Mixed[0]);
  writeln(Mixed[2]);

  var field = new Field(3);
  field.fill();
  var both = new Simulation(field, field);
  @assertOnGpu forall i in 1..3 with (ref both) do both.after.Values[i] = both.before.at(4 - i);
  writeln(field.Values, "|", both.after.Values);
}
