// A dimension of a `dimensionalDist2D` that has one block for each locale.

private use ChapelBlocks;

record BlockDim {
  type idxType = int;
  var numLocales = 1;
  var _blocks = new chpl_blocks(1);

  proc type hasOneSpan param do return true;

  proc init(type idxType = int) do this.idxType = idxType;

  proc init(numLocales: int, boundingBox: range(?), type idxType = boundingBox.idxType) {
    this.idxType = idxType;
    this.numLocales = numLocales;
    _blocks = new chpl_blocks({boundingBox});
  }

  proc init(numLocales, boundingBoxLow, boundingBoxHigh, type idxType = boundingBoxLow.type) do
    this.init(numLocales, boundingBoxLow..boundingBoxHigh, idxType);

  proc boundingBox do return _blocks.box(idxType).dim(0);

  inline proc _line do return new targetGrid(1, 0, (numLocales,));
  inline proc ownerOf(i: int) do return _blocks.owner(_line, (i,));
  iter spans(owner: int, bounds: range) do yield _blocks.block(_line, owner, (bounds,))(0);
}
