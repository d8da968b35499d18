// No integer type holds this literal.
writeln(18446744073709551616);
