// A param takes the type of a variable that holds it. Two params meet in the wider type, unless that loses a sign.
proc pair(x: int(8), y: int(8)) do return "int(8)";
proc pair(x: uint(8), y: uint(8)) do return "uint(8)";
proc pair(x: int, y: int) do return "int(64)";
proc pair(x: complex(64), y: complex(64)) do return "complex(64)";
proc pair(x: complex, y: complex) do return "complex(128)";

proc show(x, y) do writeln(pair(x, y), " ", (x + y).type: string);
proc show(x, param y) do writeln(pair(x, y), " ", (x + y).type: string);
proc show(param x, param y) do writeln(pair(x, y), " ", (x + y).type: string);

var small: int(8), whole: int, turned: imag(32);
show(small, 3: uint(16));
show(3: int(8), 4);
show(-3: int(8), 4: uint(8));
show(whole, turned);
