// A result of the wrong type points at the declared one.
proc describe(n: int): string {
  return n;
}
writeln(describe(1));
