// No `+` takes a string and a number.
writeln("total: " + 1);
