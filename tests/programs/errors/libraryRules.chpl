// What the library refuses.
use CTypes, Set;
enum coin { penny = 1, dime = 10 }
class Node { }
var Grid: [1..2, 1..2] int, Row: [1..2] int, owner: sync owned Node?, nowhere: c_ptr(void);

proc a() do writeln(1: int(8)..9: int(8) by 300);
proc b() do writeln(Grid # 1);
proc c() do writeln(Grid.first);
proc d() do writeln({1..2, 1: uint..2});
proc e() do Row = {3, 4};
proc f() do writeln(5: coin);
proc g() do writeln("nickel": coin);
proc h() do writeln("ab".byte(2));
proc i() do owner.readFF();
proc j() do writeln(nowhere: unmanaged Node);
proc k() { var domains: set(domain(1)); }
a(); b(); c(); d(); e(); f(); g(); h(); i(); j(); k();
