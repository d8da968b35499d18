// A sparse subdomain of a distributed domain keeps each index, and its elements, where the parent has it.
use BlockDist;

const Dense = blockDist.createDomain({1..8, 1..8});
var Pattern: sparse subdomain(Dense);
var A: [Pattern] int, Names: [Pattern] string;
A.IRV = -1;

// Out of order, with a repeat, and none for locale 2.
writeln(Pattern.bulkAdd([(8, 8), (1, 5), (2, 2), (1, 1), (8, 8), (4, 8)]));
writeln(A);
forall (a, name, (i, j)) in zip(A, Names, Pattern) do (a, name) = (10 * i + j, here.id: string);
Pattern += [(5, 1), (1, 2), (1, 5)];
Pattern -= (2, 2);
writeln(Pattern, A, Names[4, 8], Names[8, 8], " ", A[2, 2]);

writeln(&& reduce [i in Pattern] (A[i].locale == here && Dense.distribution.idxToLocale(i) == here));
for place in Locales do writeln(Pattern.localSubdomain(place).size);

const Doubled = A * 2;
writeln(+ reduce Doubled, " ", Doubled[8, 8]);

var Other = Pattern;
Other += (6, 6);
var B: [Other] real = 0.5;
writeln(Pattern.size, " ", Other.size, " ", + reduce B, " ", B[6, 6].locale.id);

on Locales[3] do Pattern.clear();
writeln(Pattern.size, " ", A.size, " ", + reduce A);
