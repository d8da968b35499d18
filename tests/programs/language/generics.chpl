// Generic formals and the queries that take their types apart.
proc same(x: ?t, y: t) do return (t: string, x + y);
writeln(same(1.5, 2), same(1: int(8), 2));
proc bits(x: int(?w)) param do return w;
writeln(bits(1: int(16)), " ", bits(1));
proc like(x, y: x.type) do return y;
writeln(like(1.0, 2));

proc describe(A: [?D] ?t) do writeln(D, " ", t: string, " ", D.rank);
var Grid: [1..2, 0..3] real(32);
describe(Grid); describe(["a"]);
proc dot(A: [?D] real, B: [D] real) do return + reduce (A * B);
writeln(dot([1.0, 2.0], [3.0, 4.0]));
proc squares(n: int): [1..n] int { var A: [1..n] int = [i in 1..n] i * i; return A; }
writeln(squares(3), " ", squares(2).domain);

proc arity(x: ?n * ?t) do return (n, t: string);
writeln(arity((1, 2, 3)));
proc second(x: (?a, ?b)) type do return b;
writeln(second((1, true)): string);
proc indexType(r: range(?t)) type do return t;
writeln(indexType(1: uint..2: uint): string);
proc rankOf(D: domain(?)) param do return D.rank;
writeln(rankOf({1..2, 1..2 by 2}));

proc wider(type t) type do return if numBits(t) < 64 then int(2 * numBits(t)) else t;
writeln(wider(wider(int(8))): string, " ", wider(int): string);
proc factorial(param n: int) param do return if n == 0 then 1 else n * factorial(n - 1);
param big = factorial(20);
writeln(big);

record Pair { type t; param n: int; var items: n * t; }
proc length(p: Pair(?t, ?n)) do return t: string + "x" + n: string;
proc onlyReal(p: Pair(real, ?)) do return p.n;
var pair: Pair(real, 2);
writeln(length(pair), " ", onlyReal(pair), " ", pair.type: string, " ", pair.items);

record Box { var content; }
writeln(new Box(new Box("deep")), " ", (new Box(1)).type: string);
