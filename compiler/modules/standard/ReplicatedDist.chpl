// A copy of every index on each locale. It has no rank, and so maps domains of any.

public use ChapelDistribution;
private use ChapelBlocks, ChapelBuffer;

record replicatedDist {
  var targets: targetGrid(1);

  proc type layout type do return chpl_boxLayout;
  proc type dealing param do return chpl_dealing.copies;
  proc type hasOneBox param do return true;

  proc init(targetLocales: [] locale = Locales) do
    targets = new targetGrid(1, reshape(targetLocales, {0..<targetLocales.size}));

  inline proc dsiOwner(i) do return max(targets.targetOf(here), 0);
  iter dsiBoxes(target: int, bounds) do yield bounds;

  // A program makes and ends the elements of its own replicand, as of any array. These two do the others.
  proc chpl_start(a: [], model: []) {
    if isArrayType(a.eltType) || __primitive("has default", a.eltType) && !__primitive("defaults to zero", a.eltType) then
      for target in others() do on targets.localeOf(target) do
        for element in chpl_tile(a, target) do __primitive("initialize", element, chpl_newElement(a, model));
  }

  proc chpl_end(ref a: []) do
    for target in others() do on targets.localeOf(target) do
      for element in chpl_tile(a, target) do chpl_destroy(element);

  iter others() {
    const own = dsiOwner(0);
    for target in 0..<targets.size do if target != own then yield target;
  }

  proc chpl_resize(ref a: [], model: [], const ref d) {
    const before = {(...a.dims())}, after = {(...d.dims())}, kept = before[after], nowhere: chpl_address;
    var waiting: [chpl_eachOf(targets)] chpl_buffer(a.eltType);
    forall (buffer, target) in zip(waiting, 0..) {
      buffer.resize(kept.size);
      for (element, i) in zip(chpl_tile(a, target), before) do
        if kept.contains(i) then chpl_put(buffer.box(kept.indexOrder(i)), __primitive("take", element));
        else if __primitive("needs destructor", a.eltType) then chpl_destroy(element);
    }
    chpl_reallocate(a, d, zeroed = true, kept = nowhere);
    forall (buffer, target) in zip(waiting, 0..) do
      for (element, i) in zip(chpl_tile(a, target), after) do
        if kept.contains(i) then __primitive("initialize", element, chpl_take(buffer.box(kept.indexOrder(i))));
        else __primitive("initialize", element, chpl_newElement(a, model));
  }
}

inline proc _array.replicand(loc: locale) ref do return chpl_tile(this, replicandOf(this, loc));

private proc replicandOf(a: [], place: locale) {
  const target = a.domain.distribution.targets.targetOf(place);
  if target < 0 then halt("this array has no replicand on ", place);
  return target;
}
