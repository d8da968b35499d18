use IO;
var r: range(int(8), strides = strideKind.any);
for step in [127, 128, 256, 257] do try {
  openStringReader("1..10 by " + step: string).read(r);
  writeln(r);
} catch e: BadFormatError {
  writeln("refused");
}
