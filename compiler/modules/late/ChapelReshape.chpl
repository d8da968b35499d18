// The preview edition's `reshape`, whose result shares the elements of its array.

inline proc reshapedView(a: [], const ref d: domain(?)) {
  if !a.isRectangular() || !d.isRectangular() || a.chpl_isDealt || __primitive("is view", a) then
    compilerError("only a whole, local, rectangular array can be reshaped in place; ",
                  "pass 'copy=true'");
  if a.size != d.size then
    halt("Size mismatch: Can't reshape a ", a.size, "-element array into a ", d.size,
         "-element array");
  var axes: d.rank * (6 * int), pitch = 1;
  for param back in 1..d.rank {
    const indices = d.dim(d.rank - back);
    axes(d.rank - back) = ((...indices.chpl_axis), pitch);
    pitch *= indices.size;
  }
  return __primitive("array view", {(...d.dims())}.type, true, a, 0, axes);
}

// Each dimension may be split into several, or several merged. Anything else is likely a slip.
proc checkDimensions(from, to) {
  if (* reduce from) != (* reduce to) || (* reduce from) == 0 then return;
  var (i, j, old, next, merges, splits) = (0, 0, 1, 1, 0, 0);
  while if old <= next then i < from.size else j < to.size {
    if old <= next {
      old *= from(i);
      merges += from(i) > 1;
      i += 1;
    } else {
      next *= to(j);
      splits += to(j) > 1;
      j += 1;
    }
    if merges > 1 && splits > 1 then
      halt("In reshape(), dimensions of ", from, " cannot be split or merged into ", to,
           "; pass 'checkDims=false' if that is meant");
    if old == next then (merges, splits) = (0, 0);
  }
}
