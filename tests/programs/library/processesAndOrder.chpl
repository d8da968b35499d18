// Talking to another program, and a map that is walked in order.
use Subprocess, SortedMap;

var shouter = spawn(["tr", "a-z", "A-Z"], stdin = pipeStyle.pipe, stdout = pipeStyle.pipe);
shouter.stdin.writeln("pear fig apple fig");
shouter.wait();

var counts = new sortedMap(string, int), word: string;
while shouter.stdout.read(word) do counts[word] += 1;
writeln(counts, " ", counts.size, " ", counts.contains("FIG"));

var failing = spawnshell("echo from the shell; exit 3");
failing.wait();
writeln(shouter.exitCode, " ", failing.exitCode);
try { var absent = spawn(["./no such program"]); absent.wait(); } catch { writeln("not found"); }

// More than a pipe holds.
var counter = spawn(["seq", "100000"], stdout = pipeStyle.pipe);
counter.communicate();
writeln(counter.exitCode, " ", + reduce [line in counter.stdout.lines()] line.strip(): int);

var greeter = spawnshell("echo $GREETING", env = ["GREETING=hello"]);
greeter.wait();
