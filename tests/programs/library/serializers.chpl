// Binary data, and types that read and write themselves.
use IO, List, Map;

record atom { var x, y: real(32); var kind: int(32); }

record interval: serializable {
  var low, high: int;

  proc init(low = 0, high = 0) {
    this.low = low;
    this.high = high;
  }

  proc init(reader: fileReader(?), ref deserializer) throws {
    low = reader.read(int);
    reader.readLiteral("to");
    high = reader.read(int);
  }

  proc serialize(writer: fileWriter(?), ref serializer) throws do writer.writef("%i to %i", low, high);
}

record named {
  var id: int;

  proc serialize(writer, ref serializer) throws {
    var fields = serializer.startRecord(writer, "named", 1);
    fields.writeField("number", id);
    fields.endRecord();
  }

  proc ref deserialize(reader, ref deserializer) throws {
    var fields = deserializer.startRecord(reader, "named");
    id = fields.readField("number", int);
    fields.endRecord();
  }
}

record shouting {
  proc ref serializeValue(writer, const val) throws {
    if isString(val) then writer.writeLiteral(val.toUpper());
    else if isNumeric(val) then writer.writef("%@xu", val);
    else val.serialize(writer, this);
  }

  proc startTuple(writer, size: int) throws do return new defaultSerializer().startTuple(writer, size);
}

writeln(openStringReader("3 to 9").read(interval), " ", openStringReader("(number = 4)").read(named));
writeln(openStringReader("[1, 2] {a : (1, 2.5)}").read(list(int), map(string, (int, real))));
stdout.withSerializer(shouting).writeln("loud ", (255, "too"));

const f = openTempFile();
{
  const writer = f.writer(serializer = new binarySerializer());
  writer.write([new atom(1, 2, 3), new atom(4, 5, 6)], "text", true, new list(1..2), new named(5));
  writer.withSerializer(new binarySerializer(endianness.big)).write(0x0102: int(16));
  writer.writeBinary([1.5, 2.5], endianness.big);
  writer.writeBits(0b101, 3);
  writer.writeBits(0xFF, 6);
}

var reader: fileReader(locking = false, ?);
reader = f.reader(deserializer = new binaryDeserializer(), locking = false);
var atoms: [0..1] atom, reals: [0..1] real;
reader.read(atoms);
writeln(f.size, " ", atoms, " ", reader.readString(4), " ", reader.read(bool, list(int), named));
writeln(reader.readByte(), " ", reader.readByte(), " ", reader.readBinary(reals, endianness.big), " ",
        reals, " ", reader.readBits(int, 4), " ", reader.readBits(int, 12));

// Straight into a column of an array on a GPU.
on here.gpus[0] {
  var table: [0..1, 0..1] real(32);
  reader.seek(12..);
  reader.read(table[.., 1]);
  table += 1;
  writeln(table);
}
