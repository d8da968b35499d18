// Configs of each type are set on the executable's command line, or from a file.
enum mode { slow, quick }
config const n = 10, twice = 2 * n, ratio = 0.5, name = "none", loud = false, speed = mode.slow;
config var small: int(8);
small += 1;
writeln((n, twice, ratio, name, loud, speed, small));
