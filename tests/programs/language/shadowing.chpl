// The nearest declaration of a name wins, over the library's too.
var x = "global";
proc f(x: int) { { var x = 2.5; write(x, ";"); } for x in 7..7 do write(x, ";"); writeln(x); }
f(1);

record R {
  var x = "field", size = 3;
  proc show(size: int) { writeln(x, size, this.size, min(1, 2)); }
}
var r: R;
r.show(4);

proc max(a: string, b: int) do return "mine";
writeln(max("a", 1), max(1, 2));
proc sqrt(x: real) do return -1.0;
writeln(sqrt(4.0));
{ const min = 5, e = 1, here = "there"; writeln(min + e, here); }

// Names that C and the runtime use are free for the program.
proc malloc(n: int) do return n + 1;
proc free(n: int) do return n - 1;
var errno = 3, memcpy = 4;
writeln(malloc(errno), free(memcpy));
proc total$() do return 8;
writeln(total$());

// A query hides the field that it is named after.
record holder {
  type t;
  var item: t;

  proc init(item: ?t) {
    this.t = t;
    this.item = item;
  }
}
writeln(new holder(-2e308), " ", [5, 6, 6].find(6), " ", [5, 6].find(7));
