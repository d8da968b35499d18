// A first assignment initialises, so what it borrows from lives on. A parent's postinit runs once.
class Parent { proc postinit() do writeln("parent"); }
class Child: Parent {
  var early: bool, A = [1, 2], unused: nothing;
  proc postinit() {
    if early { writeln("child"); super.postinit(); } else { super.postinit(); writeln("child"); }
  }
  proc deinit() do writeln("deinit");
}

proc main() {
  var child: borrowed Child?;
  child = (new Child(true)).borrow();
  writeln(child);
}
