// A record has no cast to an integer.
record R { }
writeln(new R(): int);
