// A name that is declared nowhere.
writeln(missing);
