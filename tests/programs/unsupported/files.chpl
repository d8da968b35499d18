// Files.
use IO;
var f = open("data.txt", ioMode.r);
