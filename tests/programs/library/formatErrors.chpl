// A format that does not suit its arguments throws, and writes nothing.
use IO;

const memory = openMemFile(), writer = memory.writer();
for format in ("%8.3f", "%i %i", "none", "%c") {
  try { writeln(format.format(2.5)); } catch e: SystemError { writeln(e.message()); }
  try { writer.writef(format, 2.5); } catch e: SystemError { writeln(e.err == POSIX.EINVAL); }
}
writer.writef("%.2dr\n", 2.5);
writer.close();
write(memory.reader().readAll(string));

// What Belfry lacks is no mistake to catch.
try { writeln("%jt".format(1)); } catch { writeln("caught"); }
