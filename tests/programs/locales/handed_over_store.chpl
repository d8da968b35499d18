// A store to another node comes before the `sync` variable that announces it.
class Box { var value: int; }
var box: owned Box?;
on Locales[1] do box = new Box();
const far = box!;
var isStored, isSeen: sync bool;
cobegin {
  { far.value = 5; isStored.writeEF(true); isSeen.readFE(); }
  { isStored.readFE(); writeln(far.value); isSeen.writeEF(true); }
}
