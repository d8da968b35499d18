// A kernel formats each kind of value as the host does. Both print the same lines here.
use GPU;

enum Colour { red, green }
record Point { var x: int; var y: real; }
record Money {
  var cents: int;
  proc serialize(writer, ref serializer) do writer.write("$", cents / 100, ".", cents % 100);
}

config const given = "given";
const built = given + " and built";

proc sign(i: int) do return if i > 0 then "positive" else "other";

proc show(i: int) {
  gpuWriteln(i, " ", -i: int(8), " ", min(int) + i, " ", max(uint) - i: uint);
  gpuWriteln(i / 3.0, " ", (i * 0.5): real(32), " ", i * 1e5, " ", i * 1e-5, " ", i / 0.0);
  gpuWriteln(i == 1, " ", i == 2, " ", if i == 1 then Colour.green else Colour.red);
  gpuWriteln((i, 2.5, "three", (true,)), " ", new Point(i, 2), " ", new Money(1249 + i));
  gpuWriteln(given, ", ", built, ", ", sign(i), ", ", i..9 by 2);
  gpuWriteln("C ".c_str(), built.c_str(), "".c_str());
  gpuWrite("100% %d %s \\n ", "é");
  gpuWrite();
  gpuWriteln();
  write("write", "");
  writeln();
}

show(1);
on here.gpus[0] {
  @assertOnGpu foreach i in 1..1 do show(i);
}
