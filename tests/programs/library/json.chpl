use IO, JSON, List, Map, PrecisionSerializer;

enum phase { solid, gas }
record sample {
  var name: string, state: phase, masses: list(real), at: 2 * int, ok: bool;
}

const json = stdout.withSerializer(jsonSerializer);
const s = new sample('a "b"\n', phase.gas, new list([1.5]), (1, -2), true);
json.writeln(s);
json.writeln(reshape([1, 2, 3, 4], {1..2, 1..2}));

const shuffled = '''{ "ok": true, "at": [1, -2], "other": {"x": [1, "}"]}, "state": "gas",
                      "masses": [15e-1], "name": "a \\"\\u0062\\"\\n" }''';
writeln(fromJson(shuffled.replace("\\\\", "\\"), sample) == s, " ", fromJson(toJson(s), sample) == s);

var names: map(int, string);
names[1] = "one";
json.writeln(names);
writeln(fromJson(toJson(names), names.type), " ", fromJson('"\\ud83d\\udd14"', string).toCodepoint());

var grid: [1..2, 1..2] int;
openStringReader("[[1, 2], [3, 4]]", new jsonDeserializer()).read(grid);
stdout.withSerializer(new precisionSerializer(precision = 2, padding = 5)).writeln(grid / 3.0);

try {
  fromJson('{"name": "x"}', sample);
} catch e: IllegalArgumentError {
  writeln(e.message());
}
