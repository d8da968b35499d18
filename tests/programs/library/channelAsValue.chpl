// `writeln(stderr, ...)` is a common slip for `stderr.writeln(...)`. It writes the channel as a
// record, whose fields are not specified.
use IO;

record logger {
  var name: string;
  var sink = stderr;
}

writeln("%?%s".format(stderr, "message").endsWith(")message"));
writeln("%?".format(stdin).startsWith("("));
writeln("%?".format(new logger("main")).startsWith("(name = main, sink = ("));
