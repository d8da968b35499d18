// A dimension of a `dimensionalDist2D` that each locale has the whole of.

record ReplicatedDim {
  var numLocales = 1;

  proc type hasOneSpan param do return true;

  // A distribution gives an index either one owner, or a copy on every one of its targets.
  inline proc init(numLocales: int = 1) {
    this.numLocales = numLocales;
    __primitive("check", "not supported yet: a 'ReplicatedDim' of more than one locale",
                numLocales <= 1);
  }

  inline proc ownerOf(i: int) do return 0;
  iter spans(owner: int, bounds: range) do yield bounds;
}
