// Whatever is written in a format reads back the same: into a variable, and as a new value.
use IO, JSON, List, Map, ObjectSerialization;

enum phase { solid, gas }
class shape { var id: int; }
class disc: shape { var name: string, radius: real; }
class node { var value: int, next: owned node?; }

record state {
  var steps: range(strides = strideKind.any);
  var D: domain(2), U: [D] real;
  var names: domain(string), ages: [names] int;
  var stored: sparse subdomain({1..3, 1..3}), weights: [stored] int;
  var chain: owned node?, common: shared disc?;
  var kinds: map(string, list(phase));
}

var saved = new state(1..9 by -2, {0..1, 1..2});
saved.U = reshape([0.5, 1.5, 2.5, 3.5], saved.D);
saved.names += ["Ann Lee", "Bo"];
saved.ages["Bo"] = 7;
saved.stored += [(1, 2), (3, 1)];
saved.weights[3, 1] = 8;
saved.chain = new node(1, new node(2));
saved.common = new shared disc(3, "big one", 0.25);
saved.kinds["all"] = new list([phase.solid, phase.gas]);
stdout.withSerializer(jsonSerializer).writeln(saved);

proc goesRound(type writing, type reading) {
  const store = openMemFile();
  store.writer(serializer = new writing()).write(saved, saved);
  const reader = store.reader(deserializer = new reading());
  var first: state;
  reader.read(first);
  const second = reader.read(state);
  writeln(toJson((first, second)) == toJson((saved, saved)), " ", reader.read(first));
}

goesRound(defaultSerializer, defaultDeserializer);
goesRound(jsonSerializer, jsonDeserializer);
goesRound(objectSerializer, objectDeserializer);

// Plain binary data has only the sizes of lists.
record grid { var D: domain(1), U: [D] int(16), kind: phase; }
const store = openMemFile();
store.writer(serializer = new binarySerializer(endianness.big))
     .write(new grid({1..2}, [3: int(16), 4: int(16)], phase.gas), new shape(5), "x");
for byte in store.reader().readAll().bytes() do writef("%xu", byte);
const reader = store.reader(deserializer = new binaryDeserializer(endianness.big));
const (cells, figure) = reader.read(grid, unmanaged shape);
writeln("\n", cells, " ", figure, " ", openStringReader("4 5 6").read([0..2] int));
delete figure;

// A class with no methods of its own leaves its parent's fields to the parent.
class counted: serializable {
  var n: int;

  override proc serialize(writer, ref serializer) throws {
    var fields = serializer.startClass(writer, "counted", 1);
    fields.writeField("count", n);
    fields.endClass();
  }

  override proc deserialize(reader, ref deserializer) throws {
    var fields = deserializer.startClass(reader, "counted");
    n = fields.readField("count", int);
    fields.endClass();
  }
}

class timed: counted { var t: int; }

var either: owned counted = new timed(1, 2);
writeln(either, " ", toJson(either));
openStringReader('{"t": 4, "count": 3}', new jsonDeserializer()).read(either);
writeln(either, " ", openStringReader("{count = 5, t = 6}").read(shared timed));

// One that cannot be made before its fields are read.
class run {
  var D: domain(1), U: [D] int, figure: owned shape;

  proc postinit() do writeln("total ", + reduce U + figure.id);
}

const resumed = fromJson('{"figure": {"id": 100}, "D": ["1..2"], "U": [3, 4]}', owned run);
resumed.D = {1..3};
writeln(resumed);

proc refuses(text: string, type t) do
  try { fromJson(text, t); } catch e: BadFormatError { write("bad "); }
                             catch e: UnexpectedEofError { write("short "); }
refuses('"1..5 by 2"', range);
refuses('["1..5"]', domain(2));
refuses('{"id": 1.5}', owned shape);
refuses('{"id": [1', owned shape);
refuses("null", owned shape);
refuses('"\\ud83d"', string);
writeln();
