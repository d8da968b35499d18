// A file can be made of C's FILE pointer.
use IO;
const output = new file(chpl_cstdout());
output.writer().writeln(1, " ", 2.5);
