// A distribution of the program's own, as the manual describes: the rows are dealt in turn.
use ChapelDistribution;

record stripeDist {
  var targets = new targetGrid(1);

  proc type layout type do return chpl_boxLayout;
  proc type dealing param do return chpl_dealing.strides;
  proc type hasOneBox param do return true;
  proc rank param do return 2;

  proc dsiOwner(i) do return mod(i(0), targets.size);
  iter dsiBoxes(target: int, bounds) do
    yield (bounds(0) by targets.size align target, bounds(1));
}

var A: [{0..3, 0..2} dmapped new stripeDist()] int;
forall (i, j) in A.domain do A[i, j] = 10 * here.id + j;
writeln(A);
