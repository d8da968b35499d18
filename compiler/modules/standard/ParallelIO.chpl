// Reading one file with many tasks, on many locales. Each task takes a run of whole items.

use BlockDist, IO, IOScan, List;

class OffsetNotFoundError: Error {
  proc init() { }
  proc init(msg: string) do super.init(msg);
}

// What comes before the first item.
record headerPolicy {
  var _lines, _bytes: int;
  // Whether it ends at the first delimiter.
  var _isSought: bool;

  proc type skipLines(n: int) do return new headerPolicy(_lines = n);
  proc type skipBytes(n: int) do return new headerPolicy(_bytes = n);
  proc type findStart do return new headerPolicy(_isSought = true);
  proc type noHeader do return new headerPolicy();
}

// Dividing a file

// Passes the next delimiter. False if it came to the end instead.
private proc pass(reader, delim) throws {
  if delim.isEmpty() then throw new IllegalArgumentError("delim", "it must not be empty");
  const source = reader.chpl_hold();
  source.skipTo(delim);
  return !source.isAtEnd() && source.match(delim, afterBlanks = false);
}

// `n` runs of about one size. `finder` moves a reader on to where one may begin.
private proc divide(f: file, delim, n: int, bounds: range, header: headerPolicy, finder) throws {
  if n < 1 then throw new IllegalArgumentError("the number of tasks must be positive");
  const reader = f.reader(region = bounds);
  if bounds.low == 0 && header._bytes == 0 then reader.chpl_hold().skipByteOrderMark();
  for 1..header._lines do pass(reader, "\n");
  reader.advance(header._bytes);
  if header._isSought && !finder.findItem(reader, delim) then
    throw new OffsetNotFoundError("found no item among the bytes " + bounds: string);
  const start = reader.offset(), end = max(start, bounds.high);
  var offsets: [0..n] int = start;
  offsets[n] = end;
  for i in 1..<n {
    reader.seek(max(offsets[i - 1], start + (end - start) / n * i)..bounds.high);
    offsets[i] = if finder.findItem(reader, delim) then min(reader.offset(), end) else end;
  }
  return offsets;
}

// A chunk in which no item starts is empty.
proc findDelimChunks(const ref f: file, in delim: chpl_text, n: int, bounds: range,
                     header = headerPolicy.noHeader) throws do
  return divide(f, delim, n, bounds, header, new lines(bytes));

proc findDelimChunksChecked(const ref f: file, in delim: chpl_text, n: int, type t, bounds: range,
                            header = headerPolicy.noHeader,
                            type deserializerType = defaultDeserializer) throws do
  return divide(f, delim, n, bounds, header, new items(t, deserializerType));

// How many delimiters come before each offset. The last offset is that of the last byte.
proc findItemOffsets(const ref f: file, in delim: chpl_text,
                     const ref byteOffsets: [?d] int) throws {
  var counts: [d] int;
  coforall i in d.low + 1..d.high with (ref counts) {
    const reader = f.reader(region = byteOffsets[i - 1]..<byteOffsets[i] + (i == d.high));
    while pass(reader, delim) do counts[i] += 1;
  }
  return + scan counts;
}

// The three kinds of file. Each can find where an item starts, and read the next into `item`.

private record lines {
  type eltType;

  proc findItem(reader, delim) throws do return pass(reader, delim);

  proc next(reader, delim, ref item: eltType) throws {
    if !reader.readLine(item, stripNewline = true) then return false;
    if item.endsWith("\r": eltType) then item = item.chpl_between(0, item.numBytes - 1);
    return true;
  }
}

// The delimiter is never within an item.
private record delimited {
  type eltType, deserializerType;

  proc findItem(reader, delim) throws do return pass(reader, delim);

  proc next(reader, delim, ref item: eltType) throws {
    const source = reader.chpl_hold();
    // A word would run on through any delimiter but a blank.
    if isSubtype(eltType, chpl_text) && deserializerType == defaultDeserializer {
      if !reader.readThrough(delim: eltType, item, stripSeparator = true) then return false;
      item = item.strip();
      return !item.isEmpty() || !source.isAtEnd();
    } else {
      if !reader.read(item) then return false;
      // The item's own `deserialize` may have taken it.
      if !justPassed(source.input, delim) then pass(reader, delim);
      return true;
    }
  }
}

private proc justPassed(input, delim) do
  return input.cursor >= delim.numBytes && input.holds(delim, -delim.numBytes);

private record items {
  type eltType, deserializerType;

  // An item starts with a delimiter or just after one, if one can be read there.
  proc findItem(reader, delim) throws {
    const source = reader.chpl_hold(), typed = reader.withDeserializer(deserializerType);
    while true {
      source.skipTo(delim);
      for step in 0..delim.numBytes {
        if source.isAtEnd() then return false;
        if canRead(typed, eltType) then return true;
        if step < delim.numBytes then source.skip(1);
      }
    }
    return false;
  }

  proc next(reader, delim, ref item: eltType) throws do return reader.read(item);
}

private proc canRead(reader, type t) throws {
  var item: t;
  reader.mark();
  defer reader.revert();
  try { return reader.read(item); } catch { return false; }
}

private proc formatOf(kind) type {
  if isSubtype(kind.type, lines(?)) then return defaultDeserializer;
  else return kind.deserializerType;
}

// Reading

private iter itemsBetween(f: file, kind, delim, start: int, end: int) throws {
  const reader = f.reader(region = start..<end, deserializer = new (formatOf(kind))());
  while true {
    var item: kind.eltType;
    if !kind.next(reader, delim, item) then break;
    yield item;
  }
}

private proc offsetsIn(path: string, kind, delim, header, runs: int) throws {
  const f = open(path, ioMode.r);
  return divide(f, delim, runs, 0..f.size, header, kind);
}

// Each locale opens the file for itself.
private proc openHere(in path: string) throws do return open(path, ioMode.r);

private iter inOrder(path: string, kind, delim, header) {
  const offsets = try! offsetsIn(path, kind, delim, header, 1);
  try! {
    for item in itemsBetween(openHere(path), kind, delim, offsets[0], offsets[1]) do yield item;
  }
}

private iter inParallel(path: string, kind, delim, header, tasks: int, places: [] locale) {
  const offsets = try! offsetsIn(path, kind, delim, header, max(places.size, 1) * tasks);
  coforall order in 0..<max(places.size, 1) do
    on (if places.isEmpty() then here else places[places.domain.orderToIndex(order)]) {
      const f = try! openHere(path), near = delim;
      coforall run in order * tasks..#tasks do
        try! {
          for item in itemsBetween(f, kind, near, offsets[run], offsets[run + 1]) do yield item;
        }
    }
}

private proc readAllOf(path: string, kind, delim, header, tasks: int, places: [] locale,
                       param isDistributed: bool) throws {
  const runs = places.size * tasks, offsets = offsetsIn(path, kind, delim, header, runs);
  var found: [0..<runs] owned chpl_run(kind.eltType)?;
  try {
    coforall (place, order) in zip(places, 0..) with (ref found) do on place {
      const f = openHere(path), near = delim;
      coforall run in order * tasks..#tasks with (ref found) {
        var own = new chpl_run(kind.eltType);
        for item in itemsBetween(f, kind, near, offsets[run], offsets[run + 1]) do
          own.items.pushBack(item);
        found[run] = own;
      }
    }
  } catch errors: TaskErrors {
    for error in errors do throw error;
  }
  const sizes = for run in found do run!.items.size, ends = + scan sizes;
  const whole = {0..<ends.last};
  const indices = if isDistributed then blockDist.createDomain(whole, places) else whole;
  var all: [indices] kind.eltType;
  coforall run in 0..<runs with (ref all) do on found[run]! do
    if sizes[run] > 0 then all[ends[run] - sizes[run]..<ends[run]] = found[run]!.items.toArray();
  return all;
}

// It stays on the locale that read it.
class chpl_run {
  type eltType;
  var items: list(eltType);
}

private proc tasksFor(nTasks: int) do return if nTasks < 0 then here.maxTaskPar else nTasks;

iter readLines(filePath: string, type lineType = string, header = headerPolicy.noHeader,
               nTasks: int = here.maxTaskPar, targetLocales: [] locale = [here]): lineType do
  for line in inOrder(filePath, new lines(lineType), b"\n", header) do yield line;

iter readLines(param tag: iterKind, filePath: string, type lineType = string,
               header = headerPolicy.noHeader, nTasks: int = here.maxTaskPar,
               targetLocales: [] locale = [here]): lineType where tag == iterKind.standalone do
  forall line in inParallel(filePath, new lines(lineType), b"\n", header, nTasks, targetLocales) do
    yield line;

iter readDelimited(filePath: string, type t, in delim: ?dt = b"\n", header = headerPolicy.noHeader,
                   nTasks: int = here.maxTaskPar, type deserializerType = defaultDeserializer,
                   targetLocales: [] locale = [here]): t do
  for item in inOrder(filePath, new delimited(t, deserializerType), delim, header) do yield item;

iter readDelimited(param tag: iterKind, filePath: string, type t, in delim: ?dt = b"\n",
                   header = headerPolicy.noHeader, nTasks: int = here.maxTaskPar,
                   type deserializerType = defaultDeserializer,
                   targetLocales: [] locale = [here]): t
where tag == iterKind.standalone do
  forall item in inParallel(filePath, new delimited(t, deserializerType), delim, header, nTasks,
                            targetLocales) do
    yield item;

proc readLinesAsArray(filePath: string, type lineType = string, header = headerPolicy.noHeader,
                      nTasks: int = here.maxTaskPar) throws do
  return readAllOf(filePath, new lines(lineType), b"\n", header, nTasks, [here], false);

proc readLinesAsBlockArray(filePath: string, type lineType = string, header = headerPolicy.noHeader,
                           nTasks: int = -1, targetLocales: [] locale = Locales) throws do
  return readAllOf(filePath, new lines(lineType), b"\n", header, tasksFor(nTasks), targetLocales,
                   true);

proc readDelimitedAsArray(filePath: string, type t, in delim: ?dt = b"\n",
                          header = headerPolicy.noHeader, nTasks: int = here.maxTaskPar,
                          type deserializerType = defaultDeserializer) throws do
  return readAllOf(filePath, new delimited(t, deserializerType), delim, header, nTasks, [here],
                   false);

proc readDelimitedAsBlockArray(filePath: string, type t, in delim: ?dt = b"\n",
                               header = headerPolicy.noHeader, nTasks: int = -1,
                               type deserializerType = defaultDeserializer,
                               targetLocales: [] locale = Locales) throws do
  return readAllOf(filePath, new delimited(t, deserializerType), delim, header, tasksFor(nTasks),
                   targetLocales, true);

proc readItemsAsArray(filePath: string, type t, in delim: ?dt = b"\n",
                      header = headerPolicy.noHeader, nTasks: int = here.maxTaskPar,
                      type deserializerType = defaultDeserializer) throws do
  return readAllOf(filePath, new items(t, deserializerType), delim, header, nTasks, [here], false);

proc readItemsAsBlockArray(filePath: string, type t, in delim: ?dt = b"\n",
                           header = headerPolicy.noHeader, nTasks: int = -1,
                           type deserializerType = defaultDeserializer,
                           targetLocales: [] locale = Locales) throws do
  return readAllOf(filePath, new items(t, deserializerType), delim, header, tasksFor(nTasks),
                   targetLocales, true);
