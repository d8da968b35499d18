// Moving and destroying values by hand. The caller knows which variables hold one.

proc needsDestroy(type t) param: bool do return __primitive("needs destructor", t);

proc destroy(ref obj: ?t) {
  if needsDestroy(t) then moveFrom(obj);
}

// Whatever `dst` held is not destroyed.
pragma "unsafe"
inline proc moveInitialize(ref dst, in src) {
  if dst.type != src.type then
    compilerError("type mismatch move-initializing an expression of type '", dst.type: string,
                  "' from one of type '", src.type: string, "'");
  else if isArray(dst) then chpl_unsupported("moving an array as a whole");
  else if dst.type != nothing then __primitive("initialize", dst, src);
}

pragma "unsafe"
inline proc moveFrom(const ref src: ?t) {
  if isArrayType(t) then chpl_unsupported("moving an array as a whole");
  if t == nothing then return none;
  else return __primitive("take", __primitive("dereference", __primitive("address", src), 0));
}

proc moveSwap(ref x: ?t, ref y: t) {
  var first = moveFrom(x);
  moveInitialize(x, moveFrom(y));
  moveInitialize(y, first);
}

proc moveArrayElements(ref dst: [] ?eltType, const ref src: [] eltType) throws do
  moveArrayElements(dst, dst.domain, src, src.domain);

proc moveArrayElements(ref dst: [] ?eltType, const dstRegion, const ref src: [] eltType,
                       const srcRegion) throws {
  const targets = indicesOf(dstRegion, dst, "dst"), sources = indicesOf(srcRegion, src, "src");
  if targets.size != sources.size then
    throw new IllegalArgumentError("Destination and source specify a different number of " +
                                   "elements to move: " + targets.size: string + " vs. " +
                                   sources.size: string);
  if !dst.domain.contains(targets) then
    throw new IllegalArgumentError("dstRegion", "region contains invalid indices");
  if !src.domain.contains(sources) then
    throw new IllegalArgumentError("srcRegion", "region contains invalid indices");
  if dst.rank == src.rank && dst.idxType == src.idxType {
    // Slices of one array agree on where an index lies.
    const common = targets[sources];
    if !common.isEmpty() && isSamePlace(dst[common.first], src[common.first]) then
      throw new IllegalArgumentError("Arguments to 'moveArrayElements' alias the same data. " +
                                     "Regions are '%?' and '%?'".format(dstRegion, srcRegion));
  }
  for (i, j) in zip(targets, sources) do moveInitialize(dst[i], moveFrom(src[j]));
}

private proc indicesOf(region, array: [], param name: string) {
  param start = "the '" + name + "Region' for 'moveArrayElements' must ";
  if !array.isRectangular() then
    compilerError("the '", name, "' for 'moveArrayElements' must be rectangular", 2);
  if isRange(region) {
    if region.bounds != boundKind.both then compilerError(start, "have both bounds", 2);
    return indicesOf({region}, array, name);
  } else {
    if !isDomain(region) || !region.isRectangular() then
      compilerError(start, "be a range or a rectangular domain", 2);
    if region.rank != array.rank || region.idxType != array.idxType then
      compilerError(start, "have the rank and the index type of '", name, "'", 2);
    return region;
  }
}

private inline proc isSamePlace(const ref a, const ref b) do
  return __primitive("address", a) == __primitive("address", b);
