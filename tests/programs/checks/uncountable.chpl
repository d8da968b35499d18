config const low = min(int), high = 3;
var A: [low..high] int;
A[-1_000_000_000_000] = 1;
