// `halt` prints its arguments as `write` does.
proc positive(x: int) { if x > 0 then return x; halt("bad value ", x, " in ", (1, 2.0)); }
writeln(positive(1));
writeln(positive(-1));
