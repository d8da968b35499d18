// The parser recovers and reports each mistake.
var x = ;
writeln(1 +);
