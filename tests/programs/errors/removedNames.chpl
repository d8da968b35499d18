use GMP, Time;
var timer: Timer;
var items = [1, 2];
items.front();
writeln(pi);
