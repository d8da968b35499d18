// Any number of tasks find the same items, even in a file with a BOM, CRLFs and no last newline.
use FileSystem, IO, ParallelIO;

record pair {
  var a, b: int;

  proc ref deserialize(reader, ref deserializer) throws {
    a = reader.read(int);
    reader.readLiteral(",");
    b = reader.read(int);
  }
}

const path = "parallelIO.tmp", named = headerPolicy.skipLines(1);
openWriter(path).write(b"\xEF\xBB\xBFa,b\r\n1,2\r\n3,4\r\n50,60");
for tasks in (1, 3, 30) do
  writeln("|".join(readLinesAsArray(path, nTasks = tasks)), " ",
          readDelimitedAsBlockArray(path, pair, header = named, nTasks = tasks), " ",
          readItemsAsArray(path, pair, header = named, nTasks = tasks).size);

var total, size: int;
forall p in readDelimited(path, pair, header = named, targetLocales = Locales)
with (+ reduce total) do
  total += p.b;
forall line in readLines(path) with (+ reduce size) do size += line.size;
writeln(total, " ", size, " ", readLines(path, bytes, headerPolicy.findStart));

try { readDelimitedAsArray(path, pair); } catch e: BadFormatError { writeln("a header"); }
remove(path);
