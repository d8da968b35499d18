// `-s` sets config params and types, and the defaults of other configs.
config param rank = 1, verbose = false, title = "plain";
config type element = int;
config const n = 2;
var point: rank * element;
if verbose then write("verbose ");
writeln(title, " ", point, " ", n);
