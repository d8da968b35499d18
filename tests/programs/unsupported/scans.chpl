// Scans.
writeln(+ scan [1, 2, 3]);
