// The writer that 'serialize' gets is a 'fileWriter(false, ...)', and its errors reach the caller.
use IO, JSON, List;

record typed: writeSerializable {
  var n: int;
  proc serialize(writer: fileWriter(false, defaultSerializer), ref serializer) throws do
    writer.write("#", n);
  proc serialize(writer: fileWriter(false, jsonSerializer), ref serializer) throws do
    writer.write(10 * n);
  proc serialize(writer, ref serializer) throws do writer.write("less specific");
}

record holder { var part: typed; }

class link: writeSerializable {
  var next: owned link?;
  override proc serialize(writer, ref serializer) throws do writer.write("<", next, ">");
}

writeln(new typed(1), " ", new holder(new typed(2)), " ", new list([new typed(3)]));
stdout.writeln(toJson((new typed(4), 5)), " ", new link(new link()));

record plain: writeSerializable {
  var n: int;
  proc serialize(writer, ref serializer) throws do writer.write("plain ", n);
}

class box { var part: plain; }
const boxed = new box(new plain(7));
on here.gpus[0] do @assertOnGpu foreach i in 6..6 do writeln(new plain(i), " ", boxed);

record failing: writeSerializable {
  proc serialize(writer, ref serializer) throws do throw new Error("no");
}

class refusing: writeSerializable {
  override proc serialize(writer, ref serializer) throws do throw new Error("no");
}

for value in (new failing(), (1, new failing()), [new failing()], new refusing()) {
  try { stdout.write(value); } catch e { writeln("caught ", e.message()); }
}
try { "%?".format(new failing()); } catch e { writeln("caught ", e.message()); }
