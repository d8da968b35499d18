// A dimension of a `dimensionalDist2D` whose blocks are dealt to the locales in turn.

record BlockCyclicDim {
  var numLocales = 1, lowIdx = 0, blockSize = 1;

  proc type hasOneSpan param do return false;

  proc init() { }

  proc init(numLocales: int, lowIdx: int, blockSize: int, name = "") {
    this.numLocales = numLocales;
    this.lowIdx = lowIdx;
    this.blockSize = blockSize;
    if blockSize < 1 then halt("a block's size must be positive");
  }

  inline proc blockOf(i: int) do return (i - lowIdx - mod(i - lowIdx, blockSize)) / blockSize;
  inline proc ownerOf(i: int) do return mod(blockOf(i), numLocales);

  iter spans(owner: int, bounds: range) do
    for block in blockOf(bounds.low)..blockOf(bounds.high) by numLocales align owner do
      yield bounds[lowIdx + block * blockSize..#blockSize];
}
