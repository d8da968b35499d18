// Loops whose iterations are handed to tasks as they become free, for work of uneven cost.

private use ChapelBuffer;

// Prints the positions of each chunk.
config param debugDynamicIters = false;

// `c` is a range, or a domain that is divided along its dimension `parDim`.

iter dynamic(c, chunkSize = 1, numTasks = 0, parDim = 0) do for i in c do yield i;

iter dynamic(param tag: iterKind, c, chunkSize = 1, numTasks = 0, parDim = 0)
where tag == iterKind.leader {
  assert(chunkSize > 0, "the chunk size must be positive");
  forall share in deal(c, parDim, numTasks, chunkSize, shrinks = false) do yield share;
}

iter dynamic(param tag: iterKind, c, chunkSize = 1, numTasks = 0, parDim = 0, followThis)
where tag == iterKind.follower do
  for i in chpl_follow(c, followThis) do yield i;

// Each chunk is one task's part of what is left.
iter guided(c, numTasks = 0, parDim = 0) do for i in c do yield i;

iter guided(param tag: iterKind, c, numTasks = 0, parDim = 0) where tag == iterKind.leader do
  forall share in deal(c, parDim, numTasks, 1, shrinks = true) do yield share;

iter guided(param tag: iterKind, c, numTasks = 0, parDim = 0, followThis)
where tag == iterKind.follower do
  for i in chpl_follow(c, followThis) do yield i;

// Whose work a task takes once its own is done: all that it can of one other task's before the next
// one's, from the start or else from the end, or a piece of each one's in turn.
enum Method { Whole = 0, RoundRobin = 1, WholeTail = 2 }

config param methodStealing = Method.Whole;

// Each task starts with an equal part. Each chunk is half of what is left of some part.
iter adaptive(c, numTasks = 0, parDim = 0) do for i in c do yield i;

iter adaptive(param tag: iterKind, c, numTasks = 0, parDim = 0) where tag == iterKind.leader {
  const size = lengthOf(c, parDim), tasks = min(countOf(numTasks), size);
  var parts: [0..<tasks] remainder;
  for (part, task) in zip(parts, 0..) do
    part.positions = size * task / tasks..<size * (task + 1) / tasks;
  coforall task in 0..<tasks with (ref parts) {
    // A part that is empty stays so.
    var owner = task, emptyInARow = 0;
    while emptyInARow < tasks {
      const isStolen = owner != task;
      const chunk = parts[owner].takeHalf(isStolen && methodStealing == Method.WholeTail);
      emptyInARow = if chunk.isEmpty() then emptyInARow + 1 else 0;
      if !chunk.isEmpty() then yield shareOf(c, parDim, chunk);
      if chunk.isEmpty() || isStolen && methodStealing == Method.RoundRobin then
        owner = (owner + 1) % tasks;
    }
  }
}

iter adaptive(param tag: iterKind, c, numTasks = 0, parDim = 0, followThis)
where tag == iterKind.follower do
  for i in chpl_follow(c, followThis) do yield i;

private record remainder {
  var positions: range;
  var lock: atomic bool;

  proc ref takeHalf(fromEnd: bool) {
    const guard = chpl_guarding(lock), (low, high) = (positions.low, positions.high);
    const count = min(positions.size, max(positions.size / 2, 1));
    positions = if fromEnd then low..high - count else low + count..high;
    return if fromEnd then high - count + 1..high else low..<low + count;
  }
}

private iter deal(c, parDim: int, numTasks: int, leastChunk: int, shrinks: bool) {
  const size = lengthOf(c, parDim), tasks = min(countOf(numTasks), divCeil(size, leastChunk));
  var next: atomic int;
  coforall 1..tasks do while next.read() < size {
    const chunk = if shrinks then max((size - next.read()) / tasks, leastChunk) else leastChunk;
    const start = next.fetchAdd(chunk);
    if start < size then yield shareOf(c, parDim, start..<min(start + chunk, size));
  }
}

private proc countOf(numTasks: int) {
  const usual = if dataParTasksPerLocale > 0 then dataParTasksPerLocale else here.maxTaskPar;
  if numTasks < 0 then warning("'numTasks' < 0, defaulting to numTasks=", usual);
  return if numTasks > 0 then numTasks else usual;
}

private proc shapeOf(c) do return if isRange(c) then (c.size,) else c.shape;

private proc lengthOf(c, parDim: int) {
  const shape = shapeOf(c);
  assert(0 <= parDim && parDim < shape.size, "parDim must be a dimension of the domain");
  return shape(parDim);
}

private proc shareOf(c, parDim: int, positions: range) {
  const shape = shapeOf(c);
  var share: shape.size * range;
  for param d in 0..<shape.size do share(d) = if d == parDim then positions else 0..<shape(d);
  if debugDynamicIters then writeln("a task takes the positions ", share);
  return share;
}
