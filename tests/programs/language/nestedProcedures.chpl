// Nested procedures reach the variables around them, and recursion infers its return type.
proc counter(start: int) {
  var count = start;
  proc add(amount) {
    proc once() { count += 1; }
    for 1..amount do once();
  }
  proc twice(amount) { add(amount); add(amount); }
  twice(3);
  return count;
}
writeln(counter(10), " ", counter(0));

proc subsets(n: int) {
  var Chosen: [1..n] bool, seen = "";
  proc visit(i: int) {
    if i > n { for c in Chosen do seen += if c then "1" else "0"; seen += ";"; return; }
    for choice in (false, true) { Chosen[i] = choice; visit(i + 1); }
  }
  visit(1);
  return seen;
}
writeln(subsets(2));

proc scaled(A, factor) {
  proc scale(x) do return x * factor;
  return [a in A] scale(a);
}
writeln(scaled([1, 2], 3), " ", scaled([1, 2], 0.5));

for i in 1..2 { proc square do return i * i; write(square); }
writeln();

proc fibonacci(n: int): int do return if n < 2 then n else fibonacci(n - 1) + fibonacci(n - 2);
proc gcd(a: int, b: int) { if b == 0 then return a; return gcd(b, a % b); }
proc isEven(n: int): bool do return n == 0 || isOdd(n - 1);
proc isOdd(n: int): bool do return n != 0 && isEven(n - 1);
proc widest(n: int) { if n > 0 then return n; else return 0.5; }
writeln((fibonacci(15), gcd(84, 36), isEven(7), widest(2)));

record Account {
  var balance: int;
  proc ref deposit(amounts...) { proc one(x) { balance += x; } for x in amounts do one(x); }
}
var account: Account;
account.deposit(1, 2, 3);
writeln(account);
