// A flag of the executable wins over `-s`.
config const n = 1;
writeln(n);
