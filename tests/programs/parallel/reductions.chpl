// Reductions over every numeric type, and over ranges, expressions and nothing.
proc extremes(type t) {
  const A = [i in 1..1000] (if i == 400 then 9 else if i % 100 == 0 then 2 else 1): t;
  write(t: string, (+ reduce A[391..410], min reduce A, max reduce A), ";");
}
extremes(int(8)); extremes(int(16)); extremes(int(32)); extremes(int); writeln();
extremes(uint(8)); extremes(uint(16)); extremes(uint(32)); extremes(uint); writeln();
extremes(real(32)); extremes(real); writeln();

const Signed = [-5, -2, -9], Unsigned = [1: uint, max(uint)];
writeln((max reduce Signed, max reduce (Signed * 0.5), min reduce Unsigned, max reduce Unsigned));
writeln((+ reduce (1..100000), + reduce (1..10 by -3), + reduce (Signed < -3), + reduce {1..3}));
writeln(+ reduce [(i, j) in {1..30, 1..40}] i * j);

var Empty: [1..0] int(8);
writeln((+ reduce Empty, min reduce Empty, max reduce Empty));
writeln((* reduce Signed, && reduce (Signed < 0), || reduce (Signed > 0)));
writeln((& reduce [6, 12], | reduce [6, 12], ^ reduce [6, 12]));
writeln(+ reduce [i in 1..4] (i, 0.5));
writeln(isNan(max reduce [1.0, nan, 2.0]));
writeln(minloc reduce zip(Signed, Signed.domain), maxloc reduce zip(Signed, Signed.domain));
writeln(minmax reduce Signed);
