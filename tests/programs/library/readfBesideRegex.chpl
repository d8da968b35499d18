// An argument that no match can give is still read by its own conversion.
use IO, Regex, BigInteger;
var span: range, big: bigint;
openStringReader("1..4 <123456789012345678901>").readf("%? %/<(\\d+)>/", span, big);
writeln(span, " ", big);
try {
  openStringReader("1..4").readf("%/(.*)/", span);
} catch e: SystemError {
  writeln("refused");
}
