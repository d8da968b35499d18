record order {
  var low, high: int;
  proc init() { high = 1; low = 0; }
}
record early {
  var side, area: int;
  proc init() { const square = side * side; area = square; }
}
record twice {
  const number: int;
  proc init() { number = 1; init this; number = 2; }
}
record hasty {
  var radius: real;
  proc show() do writeln(radius);
  proc init() { radius = 1; show(); }
}
new order();
new early();
new twice();
new hasty();
