// A borrow is followed through variables that change, fields, arrays, calls and iterators.
class C { var x: int; }
record Holder { var held: borrowed C?; }
var kept: borrowed C?;

proc set(ref target: borrowed C?, source: borrowed C) { target = source; }
proc ref Holder.take(source: borrowed C) { held = source; }
proc keep(source: borrowed C) { kept = source; }
iter fresh() { for i in 1..2 { var made = new C(i); yield made.borrow(); } }

proc byVariable() {
  var own = new C(), lent: borrowed C?;
  lent = own.borrow();
  return lent;
}
proc byCalls() {
  var outer: borrowed C?, holder: Holder, All: [1..2] borrowed C?;
  {
    var brief = new shared C();
    set(outer, brief);
    holder.take(brief);
    All[1] = brief;
    keep(brief);
  }
  for each in fresh() do outer = each;
  outer = (new C()).borrow();
}
// All of these are sound.
proc sound(given: borrowed C) {
  var own = new C(), lent: borrowed C?, holder: Holder;
  set(lent, own);
  holder.take(given);
  keep((new unmanaged C()).borrow());
  return holder;
}
byVariable(); byCalls(); sound(new C());
