// An error in a generic procedure names the call that instantiated it.
proc half(x) do return x / 2;
writeln(half(4));
writeln(half("four"));
