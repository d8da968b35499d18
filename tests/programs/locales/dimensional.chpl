use DimensionalDist2D, BlockDim, BlockCycDim, ReplicatedDim;

proc showOwners(map) {
  const D = {1..3, 0..5} dmapped map;
  var A: [D] int;
  forall a in A do a = here.id;
  writeln(A);
  writeln(&& reduce [i in D] (A[i] == map.idxToLocale(i).id), " ", D.hasSingleLocalSubdomain());
}

const row = reshape(Locales, {0..0, 0..1}), column = reshape(Locales, {0..1, 0..0});
showOwners(new dimensionalDist2D(row, new ReplicatedDim(1),
                                 new BlockCyclicDim(numLocales = 2, lowIdx = 1, blockSize = 2)));
showOwners(new dimensionalDist2D(column, new BlockDim(2, 1..3), new BlockDim(1, 0, 5)));
