// The arrays over a domain do not follow a copy of it, even one made at the domain's last mention.
proc grown(in Keys: domain(int)) {
  Keys += 3;
  return Keys;
}

proc main() {
  var D = {1, 2};
  var A: [D] int = 5;
  var E = D;
  var B: [E] int = 6;
  E += 3;
  writeln(A.size, " ", A.domain.contains(3), " ", B.size, " ", + reduce B);

  var F = {1};
  var C: [F] int;
  writeln(grown(F).size, " ", C.size);

  var S: sparse subdomain({1..9}) = [2, 4];
  var Values: [S] int = 1;
  var T = S;
  T -= 2;
  writeln(Values, " ", T);
}
