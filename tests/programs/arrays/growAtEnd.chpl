// Rows come and go at the end. New ones have default values, even where old ones lay.
var D = {1..0, 1..2};
var A: [D] int, Names: [D] string;
for n in 1..40 {
  D = {1..n, 1..2};
  A[n, ..] += n;
  Names[n, 1] += n: string;
}
writeln(+ reduce A, " ", Names[40, 1]);

ref middle = A[20..21, 2];
D = {1..30, 1..2};
D = {1..35, 1..2};
writeln(A[29..32, 1], " | ", Names[30, 1], Names[31, 1], " | ", middle);
D = {1..20, 1..2};
D = {1..22, 1..2};
middle += 1;
writeln(A[19..22, 2]);

var B: [1..22, 1..2] int = 7;
A <=> B;
D = {1..23, 1..2};
writeln(+ reduce A, " ", + reduce B);
