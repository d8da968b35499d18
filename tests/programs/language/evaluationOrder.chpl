// A variable is read when its call is made, after the other arguments have been evaluated.
var count = 1;
proc bump() { count += 10; return 0; }
proc first(a: int, b: int) do return a;
writeln(first(count, bump()));
