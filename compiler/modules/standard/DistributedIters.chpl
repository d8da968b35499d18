// Iterators that hand out a range, or a domain's rows, to the locales as each becomes free.

import DynamicIters.{dynamic, guided};

config param debugDistributedIters = false;
config const infoDistributedIters = false;

iter distributedDynamic(c, chunkSize = 1, numTasks = 0, parDim = 0, localeChunkSize = 0,
                        coordinated = false, workerLocales = Locales) do
  for i in c do yield i;

iter distributedDynamic(param tag: iterKind, c, chunkSize = 1, numTasks = 0, parDim = 0,
                        localeChunkSize = 0, coordinated = false, workerLocales = Locales)
where tag == iterKind.leader {
  if chunkSize < 1 then halt("chunkSize must be a positive integer");
  if localeChunkSize < 0 then halt("localeChunkSize must be a nonnegative integer");
  const count = lengthOf(c, parDim), workers = workersOf(workerLocales, coordinated);
  const share = if localeChunkSize > 0 then localeChunkSize else max(count / workers.size / 10, 1);
  var taken: atomic int;
  coforall worker in workers do on worker do while true {
    const start = taken.fetchAdd(share);
    if start >= count then break;
    forall part in dynamic(start..<min(start + share, count) by chunkSize, 1, numTasks) do
      yield positions(c, parDim, part..<min(part + chunkSize, start + share, count));
  }
}

iter distributedDynamic(param tag: iterKind, c, chunkSize = 1, numTasks = 0, parDim = 0,
                        localeChunkSize = 0, coordinated = false, workerLocales = Locales, followThis)
where tag == iterKind.follower do
  for i in c.these(tag, followThis) do yield i;

iter distributedGuided(c, numTasks = 0, parDim = 0, minChunkSize = 1, coordinated = false,
                       workerLocales = Locales) do
  for i in c do yield i;

iter distributedGuided(param tag: iterKind, c, numTasks = 0, parDim = 0, minChunkSize = 1,
                       coordinated = false, workerLocales = Locales)
where tag == iterKind.leader {
  if minChunkSize < 1 then halt("minChunkSize must be a positive integer");
  const count = lengthOf(c, parDim), workers = workersOf(workerLocales, coordinated);
  var taken: atomic int;
  coforall worker in workers do on worker do while true {
    const share = max((count - taken.read()) / (2 * workers.size), minChunkSize);
    const start = taken.fetchAdd(share);
    if start >= count then break;
    forall part in guided(start..<min(start + share, count), numTasks) do
      yield positions(c, parDim, part..part);
  }
}

iter distributedGuided(param tag: iterKind, c, numTasks = 0, parDim = 0, minChunkSize = 1,
                       coordinated = false, workerLocales = Locales, followThis)
where tag == iterKind.follower do
  for i in c.these(tag, followThis) do yield i;

private proc lengthOf(c, parDim: int) do return if isRange(c) then c.size else c.dim(parDim).size;

// A coordinator leaves the work to the others, if there are any.
private proc workersOf(given: [] locale, coordinated: bool) {
  const workers = for place in given do if !coordinated || given.size == 1 || place != here then place;
  return workers;
}

private proc positions(c, parDim: int, part: range) {
  if isRange(c) then return (part,);
  var box: c.rank * range;
  for param d in 0..<c.rank do box(d) = if d == parDim then part else 0..<c.dim(d).size;
  return box;
}
