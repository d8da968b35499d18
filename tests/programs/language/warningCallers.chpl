// Each call gets its warning, with the calls that instantiated the procedure that it is in.
proc old() { compilerWarning("old"); }
proc generic(x, param n) {
  old();
  old();
}
generic(1.5, 2);
record R { type t; param rank: int; type u; }
writeln(R(int, u = real): string, " ", (1.5e6: string).size, " ", isConstCopyable(owned RootClass?));
