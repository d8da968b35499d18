// Scans of distributed arrays.

use ChapelBlocks;

proc chpl_scansBlocks(param op: string, type d: domain(?)) param do
  return op != "minloc" && op != "maxloc" && op != "minmax" && d.rank == 1 && d.strides == strideKind.one &&
         d.chpl_dist.hasOneBox;

// `op scan` of an array of totals with one block on each target, in place. Each block is scanned by itself,
// and then takes in the totals of those before it.
proc chpl_scanBlocks(param op: string, ref a: []) {
  const map = a.domain.distribution, whole = a.dim(0), targets = chpl_eachOf(map.targets);
  const start = chpl_reduceStart(op, a.eltType);
  var totals: [0..<targets.size] a.eltType;
  forall target in targets with (ref totals) {
    ref own = tileOf(a, target)[blockOf(map, target, whole)];
    own = scanOf(op, own);
    totals[target] = if own.isEmpty() then start else own.last;
  }
  var total = start, next = whole.low: int;
  while next <= whole.high {
    const target = map.dsiOwner((next,));
    (totals[target], total) = (total, chpl_reduceCombine(op, total, totals[target]));
    next = blockOf(map, target, whole).high: int + 1;
  }
  forall target in targets {
    const before = totals[target];
    forall element in tileOf(a, target)[blockOf(map, target, whole)] do
      element = chpl_reduceCombine(op, before, element);
  }
}

// As the ordinary array that it is.
private inline proc tileOf(a: [], target: int) ref do
  return chpl_at(__primitive("address", chpl_tile(a, target)), [a.dim(0)] a.eltType);

private proc blockOf(map, target: int, whole: range(?)) {
  var block = whole # 0;
  for box in map.dsiBoxes(target, (whole.low: int..whole.high: int,)) do block = whole[box(0)];
  return block;
}

private inline proc scanOf(param op: string, a: []) {
  select op {
    when "+" do return + scan a;
    when "*" do return * scan a;
    when "&&" do return && scan a;
    when "||" do return || scan a;
    when "&" do return & scan a;
    when "|" do return | scan a;
    when "^" do return ^ scan a;
    when "min" do return min scan a;
    when "max" do return max scan a;
  }
}

// Arrays as elements are combined element by element, over the domain of the first.
proc chpl_scanArrays(param op: string, arrays: []) {
  if arrays.isEmpty() then halt("a scan of no arrays has no domain");
  var total = chpl_newShare(op, arrays.first), totals: [arrays.domain] [total.domain] total.eltType;
  for (soFar, array) in zip(totals, arrays) {
    forall (sum, part) in zip(total, array) do sum = chpl_reduceCombine(op, sum, part);
    soFar = total;
  }
  return totals;
}
