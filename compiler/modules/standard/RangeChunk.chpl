// Dividing a bounded range into parts of nearly equal size.

// Where the remainder goes: through all parts, into all but the last, or into the first ones.
enum RemElems { Thru, Pack, Mod }

// The positions in `r` of the first and the last index of part `idx`, counted from 0.
proc chunkOrder(r: range(?), numChunks: integral, idx: integral, remPol = RemElems.Thru) {
  const size = r.size, count = min(numChunks: int, size), i = idx: int;
  if i < 0 || i >= count then return (1, 0);
  proc start(part: int) {
    select remPol {
      when RemElems.Thru do return part * (size / count) + divCeil(part * (size % count), count);
      when RemElems.Pack do return min(part * divCeil(size, count), size);
      when RemElems.Mod do return part * (size / count) + min(part, size % count);
    }
  }
  return (start(i), start(i + 1) - 1);
}

proc chunk(r: range(?), numChunks: integral, idx: integral, remPol = RemElems.Thru) {
  const (first, last) = chunkOrder(r, numChunks, idx, remPol);
  if first > last then return r # 0;
  return between(r, first, last);
}

private proc between(r: range(?), first: int, last: int) {
  const ends = (r.orderToIndex(first), r.orderToIndex(last));
  return r[min((...ends))..max((...ends))];
}

// The blocks that fall to task `tid`, when they are dealt out to `nTasks` in turn.
iter blockCyclicChunks(r: range(?), blockSize: integral, tid: integral, nTasks: integral) {
  if nTasks <= 0 then halt("nTasks must be a positive number");
  if blockSize <= 0 then halt("blockSize must be a positive number");
  if tid < 0 || tid >= nTasks then halt("tid must be in 0..<nTasks");
  const size = blockSize: int;
  for first in tid: int * size..<r.size by nTasks: int * size do
    yield between(r, first, min(first + size, r.size) - 1);
}

iter chunksOrder(r: range(?), numChunks: integral, remPol = RemElems.Thru) {
  for idx in 0..<min(numChunks: int, r.size) {
    const (first, last) = chunkOrder(r, numChunks, idx, remPol);
    if first <= last then yield (first, last);
  }
}

iter chunks(r: range(?), numChunks: integral, remPol = RemElems.Thru) {
  for (_, idx) in zip(chunksOrder(r, numChunks, remPol), 0..) do
    yield chunk(r, numChunks, idx, remPol);
}
