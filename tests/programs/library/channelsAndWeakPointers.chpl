use Channel, WeakPointer;

for size in [0, 3] {
  const words = new channel(string, size);
  var heard: string;
  cobegin with (ref heard) {
    { for i in 1..20 do words.send(i: string); words.close(); }
    on Locales[numLocales - 1] do for word in words do heard += word;
  }
  writeln(heard);
  try { words.send("late"); } catch e: ChannelError { writeln(e.message()); }
}

const numbers = new channel(int, 2);
var total: atomic int;
coforall task in 1..8 do for i in 1..100 {
  var got: int;
  if task % 2 == 0 then numbers.send(i); else if numbers.recv(got) then total.add(got);
}
writeln(total.read());

class node {
  var id: int;
  var parent: weak(shared node), child: shared node?;
  proc deinit() do writeln("end of ", id);
}

var watcher: weak(shared node);
writeln(watcher);
{
  const top = new shared node(1);
  top.child = new shared node(2, top.downgrade());
  watcher = new weak(top);
  on Locales[numLocales - 1] do writeln(top.child!.parent.upgrade()!.id);
  writeln(watcher.getStrongCount(), " ", watcher.getWeakCount());
  writeln((watcher: shared node).id);
}
writeln(watcher, " ", watcher.getStrongCount(), " ", watcher.getWeakCount());
writeln(watcher: shared node?);
try { writeln((watcher: shared node).id); } catch e: NilClassError { writeln("gone"); }
