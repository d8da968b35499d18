// Text files: writing, reading values, lines and formats, regions, and what goes wrong.
use IO;

enum colour { red, green }
record point { var x: int; var y: real; }

const path = "files.tmp";
{
  const writer = open(path, ioMode.cw).writer();
  writer.writeln(12, " ", -2.5e3, " word true green ", 1.0 - 2.0i);
  writer.writef("%i-%i, %s\n", 3, 4, "café");
  writer.writeln(new point(1, 2.5), (7, colour.red), " ", [1, 2, 3]);
  writer.write("key=value;rest\nlast");
}

const f = open(path, ioMode.r), reader = f.reader();
var i: int, x: real, word: string, truth: bool, c: colour, z: complex;
writeln(reader.read(i, x, word, truth, c), " ", (i, x, word, truth, c), " ", reader.readln(complex));

var low, high: int(32);
try { reader.readf("%i+%i", low, high); } catch e: BadFormatError { write("mismatch "); }
writeln(reader.readf("%i-%i, %s\n", low, high, word), " ", (low, high, word));

var A: [1..3] int;
writeln(reader.read(point, (int, colour)), " ", reader.readln(A), " ", A);

reader.mark();
writeln(reader.readTo("="), " ", reader.matchLiteral("="), " ", reader.readThrough(";"));
reader.revert();
writeln(for line in reader.lines(stripNewline = true) do "<" + line + ">");
writeln(reader.read(i), " ", reader.readLine(word), " ", reader.offset() == f.size, " ",
        f.path.endsWith("/" + path));

reader.seek(3..#7);
writeln(reader.readAll(string), " ", f.reader(region = 44..).readString(5));

// Each writer has a position of its own, and one that appends starts at the end.
open(path, ioMode.rw).writer(region = 1..).write("3");
open(path, ioMode.a).writer().write("!");
const whole = openReader(path).readAll();
writeln(whole[..2], whole[whole.size - 5..]);

proc attempt(step: int) throws {
  select step {
    when 1 do open("no/such/file", ioMode.r);
    when 2 do openStringReader("one").read(int);
    when 3 do openStringReader("  ").read(real);
    when 4 do openStringReader("1").read(i, x);
    when 5 do openBytesReader(b"\xff").readLine();
    when 6 do openStringReader("long line").readLine(maxSize = 4);
    when 7 do openReader(".").readLine();
    when 8 { reader.close(); reader.readLine(); }
    when 9 { f.close(); f.reader(); }
    when 10 do i = "1x": int;
  }
}

for step in 1..10 {
  try {
    attempt(step);
  } catch e: FileNotFoundError {
    writeln(e.message());
  } catch e: SystemError {
    writeln(errorToString(e.err));
  } catch e {
    writeln(("%?".format(e)).partition(":")(0));
  }
}

// The standard input, and more than a buffer holds through a shared writer.
var total, number: int;
try { while readf("%i,", number) do total += number; } catch e: BadFormatError { }
writeln(total, " ", readLine(stripNewline = true), " ", read(string));

const memory = openMemFile(), shared_ = memory.writer(locking = true);
forall k in 1..30_000 do shared_.writeln(k, " ", 2 * k);
shared_.close();
const back = memory.reader();
var pairs = 0;
while back.readln(i, number) do pairs += number == 2 * i;
stdout.writeln(pairs);
