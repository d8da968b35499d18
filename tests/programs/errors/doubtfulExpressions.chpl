var values = [10, 20, 30], order = [2, 0, 1];
values[order][order] = 0;
writeln(order[0] && true);

record Left { proc side() do return 0; }
record Right { proc side() do return 1; }
record Both { forwarding var left: Left; forwarding var right: Right; }
writeln((new Both()).side());

record Stamped { const stamp: int; }
var first = new Stamped(1);
first = new Stamped(2);

record Flagged { param flag: bool; }
var flagged = new Flagged();
