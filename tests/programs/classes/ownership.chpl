// Who ends an object, and when.
class Tracked {
  const name: string;
  var count = 0;
  proc deinit() do writeln("end of ", name);
}

proc keep(in x: owned Tracked?) do writeln("keeps ", x!.name);
proc look(x: borrowed Tracked) do x.count += 1;
proc make(name) do return new Tracked(name);

{
  var a = new Tracked("a"), b: owned Tracked? = make("b");
  look(a);
  look(b!);
  keep(b);
  writeln(a, " ", b, " ", b == nil);
  a = make("a2");
  writeln("replaced ", (a, 1), " ", a.name);
}
{
  var first = new shared Tracked("s");
  { var second = first; second.count = 2; }
  var third: shared Tracked? = first;
  first = shared.adopt(make("s2"));
  writeln(third!.count);
  third = nil;
  writeln("dropped");
}
{
  const u = new unmanaged Tracked("u");
  var o = owned.adopt(u);
  const back = owned.release(o);
  writeln(back == u, " ", u.type: string, " ", u.borrow().type: string);
  delete back;
}
{
  const b = make("lent").borrow();
  writeln(b.name);
  make("passing").count += 1;
  writeln("after");
}

record Holder { var held: owned Tracked?; }
{
  var h = new Holder(make("held"));
  var row = for i in 1..2 do make("row" + i: string);
  row[1] <=> row[2];
  writeln(row.name);
  if const x = h.held then writeln(x.name);
}

class Link { var value: int; var next: owned Link?; }
{
  var head: owned Link?;
  for i in 1..4 do head = new Link(i, head);
  var at = head.borrow();
  while const link = at {
    write(link.value);
    at = link.next;
  }
  writeln();
}
