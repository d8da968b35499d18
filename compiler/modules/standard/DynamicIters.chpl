// Loops whose iterations are handed to tasks as they become free, for work of uneven cost.

// `space` is a range, or a domain that is divided along its dimension `parDim`.

iter dynamic(space, chunkSize = 1, numTasks = 0, parDim = 0) do for i in space do yield i;

iter dynamic(param tag: iterKind, space, chunkSize = 1, numTasks = 0, parDim = 0)
where tag == iterKind.leader {
  assert(chunkSize > 0, "the chunk size must be positive");
  forall share in deal(space, parDim, numTasks, chunkSize, shrinks = false) do yield share;
}

iter dynamic(param tag: iterKind, space, chunkSize = 1, numTasks = 0, parDim = 0, followThis)
where tag == iterKind.follower do
  for i in chpl_follow(space, followThis) do yield i;

// Each chunk is one task's part of what is left.
iter guided(space, numTasks = 0, parDim = 0) do for i in space do yield i;

iter guided(param tag: iterKind, space, numTasks = 0, parDim = 0) where tag == iterKind.leader do
  forall share in deal(space, parDim, numTasks, 1, shrinks = true) do yield share;

iter guided(param tag: iterKind, space, numTasks = 0, parDim = 0, followThis)
where tag == iterKind.follower do
  for i in chpl_follow(space, followThis) do yield i;

// Balances the load as `guided` does.
iter adaptive(space, numTasks = 0, parDim = 0) do for i in space do yield i;

iter adaptive(param tag: iterKind, space, numTasks = 0, parDim = 0) where tag == iterKind.leader do
  forall share in deal(space, parDim, numTasks, 1, shrinks = true) do yield share;

iter adaptive(param tag: iterKind, space, numTasks = 0, parDim = 0, followThis)
where tag == iterKind.follower do
  for i in chpl_follow(space, followThis) do yield i;

private iter deal(space, parDim: int, numTasks: int, leastChunk: int, shrinks: bool) {
  const shape = if isRange(space) then (space.size,) else space.shape, size = shape(parDim);
  const usual = if dataParTasksPerLocale > 0 then dataParTasksPerLocale else here.maxTaskPar;
  if numTasks < 0 then warning("'numTasks' < 0, defaulting to numTasks=", usual);
  const tasks = min(if numTasks > 0 then numTasks else usual, divCeil(size, leastChunk));
  var next: atomic int;
  coforall 1..tasks {
    var share: shape.size * range;
    for param d in 0..<shape.size do share(d) = 0..<shape(d);
    while next.read() < size {
      const chunk = if shrinks then max((size - next.read()) / tasks, leastChunk) else leastChunk;
      const start = next.fetchAdd(chunk);
      share(parDim) = start..<min(start + chunk, size);
      if start < size then yield share;
    }
  }
}
