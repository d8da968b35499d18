// Each line from the seventh on breaks one rule.
class C { }
record Fixed { proc init() { } proc init=(other: Fixed) where false { } }
enum level { low = 1, high }
proc add(ref total: int, x: int) { total += x; }
var total: int, fixed: Fixed, Owners = [new C()];
var scalar: int = noinit;
writeln(3: level);
add(total, [1, 2]);
var copy = fixed;
var twice: owned shared C?;
var Again = Owners;
defer writeln();
enum wide { below = -1, above = max(uint) }
config const shared_: atomic int;
