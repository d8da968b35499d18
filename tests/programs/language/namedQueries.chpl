// Queries with no name take the fields that no other query names.
record triple { type a, b; param n: int; }

proc show(x: triple(b = ?second, ?first, ?count)) do
  writeln(first: string, " ", second: string, " ", count);

show(new triple(int, real, 3));
