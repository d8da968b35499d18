// Any blanks may stand around the sign between a complex number's parts.
use IO;

var z: complex;
while stdin.read(z) do writeln(z);
