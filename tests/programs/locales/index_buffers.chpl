// Tasks on every locale add to a sparse domain through buffers of their own.
use BlockDist;

const Dense = blockDist.createDomain({1..4, 1..4});
var Pattern: sparse subdomain(Dense);
forall (i, j) in Dense with (var buffer = Pattern.createIndexBuffer(2)) do if i <= j then buffer.add((i, j));
writeln(Pattern.size, " ", + reduce [(i, j) in Pattern] i);

// A filter's result has one dimension.
const Diagonal = [(i, j) in Dense] if i == j then 10 * i + j;
writeln(Diagonal, " ", Diagonal.domain);
