// Loops, labels, select and short-circuit evaluation.
label rows for i in 1..4 {
  for j in 1..4 {
    if j > i then continue rows;
    if i == 4 then break rows;
    write(i, j, ";");
  }
}
writeln();

var n = 0;
do { n += 1; const done = n >= 3; } while !done;
do n += 10; while false;
while n < 0 do n = 100;
writeln(n);
do { n += 1; if n % 2 == 0 then continue; write(n, ";"); } while n < 18;
writeln();
label search while true { for i in 1.. { if i * i > n { n = i; break search; } } }
writeln(n);

// A break leaves the whole of a loop over several dimensions.
for (i, j) in {1..3, 1..3} { if j == 2 then continue; if i == 3 then break; write(i, j, ";"); }
writeln();

proc noisy(x) { write("<", x, ">"); return x; }
for i in 1..4 do select noisy(i) {
  when 1, 2 do write("low");
  when 3 { continue; }
  otherwise write("high");
}
writeln();
select "b" { when "a" do writeln("A"); when "b" do writeln("B"); }
select (n, true) { when (5, false) do writeln("no"); when (5, true) do writeln("yes"); }
writeln(noisy(false) && noisy(true), noisy(true) || noisy(false));
var flag = false;
flag &&= noisy(true); flag ||= noisy(true); writeln(flag);

// The bounds of a loop are evaluated once.
for i in 1..n { n -= 1; write(i); }
writeln();
if n then writeln("nonzero"); else writeln("zero");

proc find(A, x) { for (a, i) in zip(A, 0..) do if a == x then return i; return -1; }
writeln(find([4, 5, 6], 6), find([4], 1));
for 1..2 { var fresh: int; fresh += 1; write(fresh); }
writeln(let square = 3 * 3 in square + square);
