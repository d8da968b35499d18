// Arrays and tuples of records copy, move and free each element once.
var live = 0, copies = 0;
record Counted {
  var id: int;
  proc init(id = 0) { this.id = id; live += 1; }
  proc init=(other: Counted) { id = other.id; live += 1; copies += 1; }
  proc deinit() { live -= 1; }
}
operator =(ref a: Counted, b: Counted) { a.id = b.id; }
proc report() { writeln(live, " live, ", copies, " copies"); copies = 0; }
proc make() { var A: [1..3] Counted; return A; }
proc take(in A) { }
proc pair() do return (new Counted(1), new Counted(2));

{ var A = make(); report(); }
{ var A = make(); var B = A; A[1].id = 1; report(); }
{ take(make()); make(); report(); }
{ var A = make(); A = make(); report(); }
{ var A = [new Counted(1), new Counted(2)]; report(); }
{ var A = [i in 1..4] new Counted(i); report(); }
{ var A: [1..2] Counted = new Counted(5); writeln(live); copies = 0; }
{ var A: [1..2] [1..2] Counted; report(); }
{ var A: [1..2] Counted; A = [i in 1..2] new Counted(i); report(); }
{ const sum = + reduce [i in 1..4] (new Counted(i)).id; report(); }
{ for c in make() do if c.id == 0 then break; report(); }
{ for c in [i in 1..3] new Counted(i) do if c.id == 2 then break; report(); }
{ var t = pair(); report(); }
{ var (a, _) = pair(); a.id = 0; } writeln(live); copies = 0;
{ var a, b: Counted; (a, b) = pair(); report(); }
{ const id = make()[2].id + pair()(1).id; report(); }
{ const one = make()[2]; report(); }
{ var a, b: Counted; a.id = 1; b.id = 2; a <=> b; copies = 0; report(); }
{ proc f(c = new Counted()) { } f(); report(); }
{ var a = new Counted(); const id = (if a.id == 0 then a else new Counted(1)).id; copies = 0; report(); }
{ select (new Counted(1)).id { when 1 do copies = 0; } report(); }
report();
