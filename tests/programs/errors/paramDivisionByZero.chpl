// Division by a param zero is found at compile time.
writeln(1 / 0);
