// A distribution of rank 2 that is made of one for each dimension. Each of those has:
//
//   numLocales               how many rows or columns of the grid it deals to
//   hasOneSpan               a type method: whether the indices of each of these lie together
//   ownerOf(i)               which of them has this index
//   spans(owner, bounds)     the ranges that one has within these bounds

public use ChapelDistribution;

record dimensionalDist2D {
  type idxType = int;
  type rowsType, columnsType;
  var targets = new targetGrid(2);
  var di1: rowsType;
  var di2: columnsType;

  proc type layout type do return chpl_boxLayout;
  proc type dealing param do return chpl_dealing.blocks;
  proc type hasOneBox param do return rowsType.hasOneSpan && columnsType.hasOneSpan;
  proc rank param do return 2;

  proc init(type idxType, type rowsType, type columnsType) {
    this.idxType = idxType;
    this.rowsType = rowsType;
    this.columnsType = columnsType;
  }

  proc init(targetLocales: [] locale, di1, di2, name = "dimensional distribution",
            type idxType = int, dataParTasksPerLocale = 0, dataParIgnoreRunningTasks = false,
            dataParMinGranularity = 1) {
    if targetLocales.rank != 2 then
      compilerError("'dimensionalDist2D' needs a 2D array of target locales");
    this.idxType = idxType;
    rowsType = di1.type;
    columnsType = di2.type;
    targets = new targetGrid(2, targetLocales);
    this.di1 = di1;
    this.di2 = di2;
    if targets.shape != (di1.numLocales, di2.numLocales) then
      halt("the target locales have the shape ", targets.shape, ", but the dimensions are for ",
           (di1.numLocales, di2.numLocales));
  }

  inline proc dsiOwner(i) do return targets.targetAt((di1.ownerOf(i(0)), di2.ownerOf(i(1))));

  iter dsiBoxes(target: int, bounds) {
    const (row, column) = targets.coordinatesOf(target);
    for rows in di1.spans(row, bounds(0)) do
      for columns in di2.spans(column, bounds(1)) do yield (rows, columns);
  }
}
