use IO, JSON, ObjectSerialization;
class Node { var v: int; var next: owned Node?; }
class Leaf { var w: int; }
class Tree { var leaf: shared Leaf; var left, right: shared Tree?; }
writeln(fromJson('{"v":1, "next":{"v":2, "next":null}}', owned Node?));
writeln(openStringReader("{v = 1, next = {v = 2, next = nil}}").read(owned Node?));
const t = fromJson('{"leaf":{"w":1}, "left":{"leaf":{"w":2}, "left":null, "right":null}, "right":null}', shared Tree?);
writeln(t);
const f = openMemFile();
f.writer(serializer = new objectSerializer()).write(t);
writeln(f.reader(deserializer = new objectDeserializer()).read(shared Tree?));
writeln(openStringReader("%?".format(t)).read(shared Tree));
param stages = log2(1024) + log2(1);
writeln(stages);
writeln(openStringReader("4 5 6").read([3..5] int).domain);
