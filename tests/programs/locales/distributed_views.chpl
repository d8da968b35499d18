// A view of a distributed array knows where its elements are.
use BlockDist;

var A = blockDist.createArray(1..8, int);
forall a in A.reindex(0..<8) do a = here.id;
writeln(A);
for loc in Locales do writeln(for i in A[2..5].reindex(0..15 by 5).localSubdomain(loc) do i);

var M = blockDist.createArray({1..4, 1..4}, int);
writeln([m in M[.., 1]] m.locale.id);
for loc in Locales do writeln(M[.., 3].localSubdomain(loc));
