// Sparse matrices that are kept row by row or column by column. Either of those is a line, and the
// dimension that numbers the lines is the major one.

private use ChapelIndexTable;

config param csLayoutSortByDefault = true;

// Tasks may always change a domain at the same time, whatever `parSafe` says.
record csrLayout {
  param sortedIndices: bool = csLayoutSortByDefault;
  param parSafe: bool = false;

  proc type layout type do return chpl_compressedLayout(0, sortedIndices);
  proc type dealing param do return chpl_dealing.whole;
}

record cscLayout {
  param sortedIndices: bool = csLayoutSortByDefault;
  param parSafe: bool = false;

  proc type layout type do return chpl_compressedLayout(1, sortedIndices);
  proc type dealing param do return chpl_dealing.whole;
}

record chpl_compressedLayout {
  param major: int;
  param sortedIndices: bool;

  proc type kind param do return chpl_domainKind.sparseSubdomain;
  inline proc type dsiAxes(d) do return chpl_axes(0..<d.size);

  inline proc type dsiResize(ref a: [], model: [], const ref d) do
    d.chpl_table.repeatChange(a, a, model);

  proc type dsiTable(type keyType, type parentType) type {
    if !isTupleType(keyType) || keyType.size != 2 then
      compilerError("only a sparse domain of rank 2 can have a compressed layout");
    return chpl_indexTable(keyType, parentType, chpl_lines(major, sortedIndices));
  }
}

record chpl_lineOrder {
  param major: int;
  inline proc key(i) do return (i(major), i(1 - major));
}

// Where each line starts among a table's keys, from the first line that has any to the last. So
// adding indices in order takes no time for the lines to come.
record chpl_lines {
  param major: int;
  param sortedIndices: bool;
  var first, count: int;
  // Only the first `count + 1` are in use.
  var starts: [0..<0] int;
  // Whether every line ascends. Without `sortedIndices`, a new index goes to the end of its line.
  var ascends = true;

  proc type order type do return chpl_lineOrder(major);

  inline proc startOf(line: int) do
    return if count == 0 then 0 else starts[min(max(line, first), first + count) - first];

  inline proc positions(line) do return startOf(line: int)..<startOf(line: int + 1);

  // Where `key` is, or else where it would go.
  proc placeFor(const ref keys, const key) {
    const line = key(major): int, wanted = key(1 - major), end = startOf(line + 1);
    var low = startOf(line), high = end;
    if sortedIndices || ascends {
      while low < high {
        const middle = (low + high) / 2;
        if keys[middle](1 - major) < wanted then low = middle + 1; else high = middle;
      }
      if !sortedIndices && low < end && keys[low](1 - major) != wanted then low = end;
    } else {
      while low < end && keys[low](1 - major) != wanted do low += 1;
    }
    return low;
  }

  proc ref noteAdded(const ref keys, position: int) {
    const line = keys[position](major): int;
    if count == 0 || line < first then return rebuild(keys);
    if line >= first + count {
      reserve(line - first + 1);
      for later in count + 1..line - first + 1 do starts[later] = starts[count];
      count = line - first + 1;
    }
    for later in line - first + 1..count do starts[later] += 1;
    noteOrder(keys, position);
  }

  proc ref noteRemoved(const key) {
    for later in key(major): int - first + 1..count do starts[later] -= 1;
    while count > 0 && starts[count - 1] == starts[count] do count -= 1;
  }

  proc ref rebuild(const ref keys) {
    (count, ascends) = (0, true);
    if keys.size == 0 then return;
    first = keys.first(major): int;
    reserve(keys.last(major): int - first + 1);
    for position in 0..<keys.size {
      while first + count <= keys[position](major): int {
        starts[count] = position;
        count += 1;
      }
      noteOrder(keys, position);
    }
    starts[count] = keys.size;
  }

  inline proc ref noteOrder(const ref keys, position: int) do
    if !sortedIndices && position > 0 && keys[position - 1](major) == keys[position](major) then
      ascends &&= keys[position - 1](1 - major) < keys[position](1 - major);

  proc ref reserve(lines: int) do
    while starts.size <= lines {
      const end = starts.size;
      chpl_open(starts, end);
    }
}

proc isCSType(type t) param do return isSubtype(t, csrLayout(?)) || isSubtype(t, cscLayout(?));

private proc isMatrix(x) param do return x.isSparse() && x.rank == 2;

proc domain.compressRows param where isCSType(chpl_dist) do return chpl_dist.layout.major == 0;
proc domain.sortedIndices param where isCSType(chpl_dist) do return chpl_dist.sortedIndices;

inline proc domain.rows() where isMatrix(this) do return dim(0);
inline proc domain.cols() where isMatrix(this) do return dim(1);
inline proc domain.rowRange where isMatrix(this) do return rows();
inline proc domain.colRange where isMatrix(this) do return cols();
inline proc _array.rows() where isMatrix(this) do return this.dim(0);
inline proc _array.cols() where isMatrix(this) do return this.dim(1);

// The positions and the minor indices along a line. Each part of a distributed table has its share.
private iter walk(table, param major: int, param isDealt: bool, line) {
  if isDealt {
    for target in 0..<table.directory.parts.size {
      const part = table.directory.parts[target]!, before = table.directory.ends[target - 1];
      for position in part.line(line) do yield (before + position, part.keys[position](1 - major));
    }
  } else {
    for position in table.line(line) do yield (position, table.keys[position](1 - major));
  }
}

private inline proc checkLine(table, param major: int, line) do
  if boundsChecking then if !table.parent.bounds[0](major).contains(line) then
    halt("the sparse matrix has no ", if major == 0 then "row " else "column ", line);

// The indices in dimension `d` of the line `ind`.
iter domain.dimIter(param d: int, ind: idxType) where isMatrix(this) {
  param major = chpl_dist.layout.major;
  if d != 1 - major then
    compilerError("dimIter(", d: string, ", ..) not supported on '",
                  if major == 0 then "csrLayout" else "cscLayout", "' domains");
  checkLine(chpl_table, major, ind);
  for (_, i) in walk(chpl_table, major, chpl_isDealt, ind) do yield i;
}

iter _array.indsAndVals(rc: this.idxType) where isMatrix(this) {
  param major = this.chpl_layout.major;
  const table = this.chpl_table;
  checkLine(table, major, rc);
  for (position, i) in walk(table, major, this.chpl_isDealt, rc) do
    yield (i, __primitive("element", this, position));
}

iter _array.colsAndVals(r: this.idxType) where isMatrix(this) {
  if this.chpl_layout.major != 0 then
    compilerError("Can't (efficiently) iterate over rows using a CSC layout");
  for entry in this.indsAndVals(r) do yield entry;
}

iter _array.rowsAndVals(c: this.idxType) where isMatrix(this) {
  if this.chpl_layout.major != 1 then
    compilerError("Can't (efficiently) iterate over columns using a CSR layout");
  for entry in this.indsAndVals(c) do yield entry;
}
