// `!` is refused only where the variable is nil on every path, and a borrow once its object is gone.
class C { var x: int; }
config const flag = true;
proc consume(in own: owned C) { }

proc main() {
  var never: owned C?;
  never!.x = 1;
  var moved: owned C? = new C();
  var taker = moved;
  moved!.x = 2;
  var own = new C(), lent = own.borrow();
  consume(own);
  lent.x = 3;

  var sometimes, later: owned C?;
  if flag then sometimes = new C();
  sometimes!.x = 4;
  for i in 1..2 do if i == 1 then later = new C(); else later!.x = 5;

  var head: shared C?;
  var tail = head.borrow();
  tail!.x = 6;
}
