// How ranges, domains and arrays are zipped with the parallel overloads of an iterator. A share of
// the work is a tuple of ranges, one for each dimension, of positions that count from zero.

enum iterKind { leader, follower, standalone }

proc chpl_iterKind() type do return iterKind;

iter chpl_lead(x) {
  const shape = if isRange(x) then (x.size,) else x.shape;
  const most = if dataParTasksPerLocale > 0 then dataParTasksPerLocale else here.maxTaskPar;
  const tasks = min(max(1, most - here.runningTasks() + 1), shape(0));
  coforall task in 0..<tasks {
    var share: shape.size * range;
    for param d in 1..<shape.size do share(d) = 0..<shape(d);
    share(0) = shape(0) * task / tasks..<shape(0) * (task + 1) / tasks;
    yield share;
  }
}

iter chpl_follow(r: range(?), share) {
  if share.size != 1 then compilerError("rank mismatch: a range cannot follow a leader of rank ", share.size: string);
  for position in share(0) do yield r.orderToIndex(position);
}

iter chpl_follow(d: domain(?), share) {
  if share.size != d.rank then compilerError("rank mismatch in a zippered loop");
  for position in {(...share)} {
    if d.rank == 1 {
      yield d.dim(0).orderToIndex(position);
    } else {
      var i: index(d);
      for param k in 0..<d.rank do i(k) = d.dim(k).orderToIndex(position(k));
      yield i;
    }
  }
}

iter chpl_follow(a: [], share) ref do for i in chpl_follow(a.domain, share) do yield a[i];
iter chpl_follow(a: [], share) const ref do for i in chpl_follow(a.domain, share) do yield a[i];

iter range.these() do foreach i in this do yield i;
iter domain.these() do foreach i in this do yield i;
iter _array.these() ref do foreach element in this do yield element;
iter _array.these() const ref do foreach element in this do yield element;

iter range.these(param tag: iterKind) where tag == iterKind.standalone do
  forall i in this do yield i;
iter domain.these(param tag: iterKind) where tag == iterKind.standalone do
  forall i in this do yield i;
iter _array.these(param tag: iterKind) ref where tag == iterKind.standalone do
  forall element in this do yield element;
iter _array.these(param tag: iterKind) const ref where tag == iterKind.standalone do
  forall element in this do yield element;

iter range.these(param tag: iterKind) where tag == iterKind.leader do
  forall share in chpl_lead(this) do yield share;
iter domain.these(param tag: iterKind) where tag == iterKind.leader do
  forall share in chpl_lead(this) do yield share;
iter _array.these(param tag: iterKind) where tag == iterKind.leader do
  forall share in chpl_lead(this) do yield share;

iter range.these(param tag: iterKind, followThis) where tag == iterKind.follower do
  for i in chpl_follow(this, followThis) do yield i;
iter domain.these(param tag: iterKind, followThis) where tag == iterKind.follower do
  for i in chpl_follow(this, followThis) do yield i;
iter _array.these(param tag: iterKind, followThis) ref where tag == iterKind.follower do
  for element in chpl_follow(this, followThis) do yield element;
