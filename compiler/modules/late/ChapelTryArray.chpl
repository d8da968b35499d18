// Arrays that throw an error if there is no memory for them, where a declaration would halt.

private extern "mmap" proc reserve(at: chpl_address, size: uint, access: int(32), flags: int(32),
                                   file: int(32), offset: int): chpl_address;
private extern "munmap" proc unreserve(at: chpl_address, size: uint): int(32);

// Linux's numbers
private param readAndWrite = 0x3: int(32), privateAndAnonymous = 0x22: int(32);

// Whether the system would grant this much at present. No page is touched.
private proc hasRoom(in size: real) {
  if size == 0 then return true;
  if size >= max(int) then return false;
  const anywhere: chpl_address;
  const at = reserve(anywhere, size: uint, readAndWrite, privateAndAnonymous, -1, 0);
  if __primitive("convert", at, int) == -1 then return false;
  unreserve(at, size: uint);
  return true;
}

// As a `real`, which the product cannot overflow.
private proc countOf(d: domain(?)) {
  if !d.isRectangular() then return d.size: real;
  var count = 1.0;
  for extent in d.shape do count *= extent: uint;
  return count;
}

private proc fits(d: domain(?), elementSize: int) {
  if !d.chpl_isDealt || !d.isRectangular() then return hasRoom(countOf(d) * elementSize);
  var allFit = true;
  for place in d.targetLocales() do on place {
    var count = 0.0;
    for box in d.localSubdomains() do count += countOf(box);
    if !hasRoom(count * elementSize) then allFit = false;
  }
  return allFit;
}

proc arrayIfRoom(const ref d: domain(?), type eltType, initial) throws {
  if !fits(d, __primitive("size of", eltType)) then throw new ArrayOomError();
  if isNothing(initial) {
    var made: [d] eltType;
    return made;
  } else {
    var made: [d] eltType = initial;
    return made;
  }
}
