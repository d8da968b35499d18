// `--fast` and `--no-checks` turn checks off, and `--checks` turns them back on.
writeln(boundsChecking);
