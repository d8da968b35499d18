// When records are made, copied and destroyed.
record R {
  var id: int;
  proc init(id = 0) { this.id = id; writeln("make ", id); }
  proc init=(other: R) { id = other.id; writeln("copy ", id); }
  proc deinit() { writeln("end ", id); }
}
operator =(ref a: R, b: R) { a.id = b.id; writeln("assign ", a.id); }
record Counted { proc postinit() { writeln("postinit"); } }
class Lender { proc deinit() { writeln("lender ends"); } }
const lent = (new Lender()).borrow();

proc one() do return [new R(1)];
proc shifted(): [5..6] do return [1, 2];
proc both(in a: R, out b: R) { b = new R(a.id + 5); }
proc split((A, x)) { A[0] = x; return A[0]; }

proc main() {
  { var A: [1..1] R = one(); }
  { var A: [1..1] R; A = one(); }
  { var a, b: R; try! { a = new R(2); b = new R(3); } }
  { var x: R; both(x, x); }
  { var first = new Counted(), second = first; writeln(first, second); }
  var A = [1];
  writeln(split((A, 9)), " ", A);
  var B = shifted(), Mixed: [1..2] real = (1, 2.5);
  writeln(B.domain, " ", Mixed);
}
