// Whole arrays and slices move between the host and a GPU.
var Host: [1..6] int = 1..6, Grid: [1..3, 1..3] int;
proc onDevice() { var Made: [1..3] int = 7; return Made; }

on here.gpus[0] {
  var Device = Host, Other: [0..5] int;
  Device *= 10;
  Other = Device;
  Host[1..3] = Other[3..5];
  Device[2..6 by 2] = Host[4..6];
  writeln(Host, "|", Device);
  Host = Device[1..6 by -1];
  writeln(Host);

  var Plane: [0..2, 0..2] int = [(i, j) in {0..2, 0..2}] 3 * i + j;
  Grid[2..3, 1..2] = Plane[0..1, 1..2];
  Grid[.., 3] = Plane[2, ..];
  writeln(Grid);

  var Widened: [1..6] real = Host, Literal = [1, 2, 3];
  Widened /= 2;
  Literal += onDevice();
  writeln(Widened, "|", Literal);

  // A kernel may read a host array; a loop that writes one runs on the host.
  forall i in 1..6 do Device[i] = Host[i] + 1;
  Host[1] = 0;
  forall i in 2..6 do Host[i] = Device[i - 1];
  Device <=> Other;
  writeln(Host, "|", Other[0], "|", Device[1]);
}
