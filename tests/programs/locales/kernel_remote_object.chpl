// A kernel cannot follow a pointer to another node, and says so.
class Box { var content: int; }

const theirs = new Box(7);

on Locales[1] {
  const own = new Box(5);
  on here.gpus[0] {
    var Boxes: [1..2] borrowed Box? = own.borrow(), Contents: [1..2] int;
    for 1..2 {
      forall i in 1..2 do Contents[i] = Boxes[i]!.content;
      writeln(Contents);
      Boxes[2] = theirs.borrow();
    }
  }
}
