// Every way out of a scope frees its records, innermost first.
record R { var name: string; proc deinit() { write(name, ";"); } }

proc returning(early: bool) {
  var a = new R("a");
  { var b = new R("b"); if early then return 1; }
  var c = new R("c");
  return 2;
}
writeln(returning(true));
writeln(returning(false));

label outer for i in 1..3 {
  var a = new R("a" + i: string);
  for j in 1..2 {
    var b = new R("b" + j: string);
    if i == 1 then continue;
    if i == 2 then continue outer;
    break outer;
  }
  write("next;");
}
writeln();

proc either(first: bool) {
  var a = new R("a"), b = new R("b");
  if first then return a;
  return b;
}
{ const kept = either(true); write("got;"); }
{ const kept = either(false); write("got;"); }
writeln();

proc isShort(r: R) do return r.name.size < 3;
var name = "x";
while isShort(new R(name)) do name += "x";
writeln();
if name == "" && isShort(new R("skipped")) then write("never");
if name != "" && isShort(new R("made")) then write("never");
writeln();

var n = 0;
do { var r = new R(n: string); n += 1; if n == 1 then continue; } while n < 2;
writeln();

proc deferred() {
  var a = new R("a");
  defer write("first;");
  for i in 1..2 { defer write(i, ";"); if i == 2 then return; }
}
deferred(); writeln();

record Two { var left, right: R; }
{ var two = new Two(new R("left"), new R("right")); }
writeln();
{ var (x, y) = (new R("x"), new R("y")); write("end;"); }
writeln();
