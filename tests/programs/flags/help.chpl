// `--help` lists the configs with their types, and does not run the program.
config const size = 10, name = "x";
config var ratio: real(32);
config param hidden = 1;
writeln("ran");
