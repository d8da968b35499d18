// A file can be made of C's FILE pointer, and that of the standard output keeps its order.
use IO;
const output = new file(chpl_cstdout());
writeln("before");
output.writer().writeln(1, " ", 2.5);
writeln("after");
