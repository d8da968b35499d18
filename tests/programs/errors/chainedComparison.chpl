var a, b, c = 1;
writeln(a < b < c);
