// A `lifetime` clause binds both a procedure and its callers, and `pragma "unsafe"` neither.
use List; class C { }
proc promises(ref a: borrowed C?, b: borrowed C) lifetime a < b { }
proc backwards(ref a: borrowed C?, b: borrowed C) lifetime a > b { a = b; }
proc second(a: borrowed C, b: borrowed C) lifetime return a do return b;
pragma "unsafe" proc trusted(ref a: borrowed C?, b: borrowed C) { a = b; }

proc main() {
  var outer, other: borrowed C?, own = new C(), all: list(borrowed C);
  backwards(other, own);
  second(own, own);
  {
    var brief = new C();
    promises(outer, brief);
    trusted(outer, brief);
    all.pushBack(brief);
  }
}
