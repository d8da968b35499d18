// Opening files.

use ChapelBuffer, ChapelSystem, CTypes, IOChannel, IOReader, IOSerializers, IOWriter, OS;

enum ioMode { r = 1, cw, rw, cwr, a }

// Hints are taken, and change nothing.
record ioHintSet {
  var _flags: int;

  proc type empty do return new ioHintSet(0);
  proc type sequential do return new ioHintSet(1);
  proc type random do return new ioHintSet(2);
  proc type prefetch do return new ioHintSet(4);
  proc type mmap(useMmap = true) do return new ioHintSet(if useMmap then 8 else 16);

  operator |(lhs: ioHintSet, rhs: ioHintSet) do return new ioHintSet(lhs._flags | rhs._flags);
  operator &(lhs: ioHintSet, rhs: ioHintSet) do return new ioHintSet(lhs._flags & rhs._flags);
}

// It stays open while a file, a reader or a writer has it.
class chpl_descriptor {
  const number: c_int;
  // As the program gave it, for messages.
  const path: string;
  // If so, each reader and writer has a position of its own.
  const hasOffsets: bool;
  const isOwned = true;

  // The only one on which the number means this file.
  inline proc node do return this.locale.parent;

  proc deinit() {
    if isOwned then on node do c_close(number);
  }

  // Returns how many bytes it has read, or else -1 and the cause.
  proc read(to: chpl_cString, room: int, offset: int) {
    var count: int, cause: c_int;
    on node {
      var near: chpl_buffer(uint(8));
      if __primitive("node of", to) != here.id then near.resize(room);
      const into = if near.capacity > 0 then near.address(0) else to;
      count = if hasOffsets then c_pread(number, into, room, offset) else c_read(number, into, room);
      cause = lastError;
      if near.capacity > 0 && count > 0 then chpl_moveBytes(to, into, count);
    }
    return (count, cause);
  }
}

// What the copies of a `file` share, so that closing one closes all.
class chpl_openFile {
  var descriptor: shared chpl_descriptor?;
}

record file {
  var _open: shared chpl_openFile?;

  proc init() { }

  proc init(fileDescriptor: int, hints = ioHintSet.empty, own = false, path = "") {
    const number = fileDescriptor: c_int, hasOffsets = c_lseek(number, 0, fromCurrent) >= 0;
    _open = new shared chpl_openFile(new shared chpl_descriptor(number, path, hasOffsets, own));
  }

  proc init(fp: c_ptr(c_FILE), hints = ioHintSet.empty, own = false) {
    extern proc fileno(stream: c_ptr(c_FILE)): c_int;
    init(fileno(fp), hints, own);
  }

  proc isOpen() do return _open != nil && _open!.descriptor != nil;

  proc chpl_opened() throws {
    if !isOpen() then
      throw createSystemError(POSIX.EBADF, "Operation attempted on " +
                              if _open == nil then "an invalid file" else "closed file");
    return _open!.descriptor;
  }

  // The same, if its mode allows a writer, or else a reader.
  proc chpl_openedFor(writing: bool) throws {
    const opened = chpl_opened();
    var flags: c_int;
    on opened!.node do flags = c_fcntl(opened!.number, getFlags);
    if flags & accessMode != if writing then readOnly else writeOnly then return opened;
    const method = if writing then "writer" else "reader";
    var error = new SystemError(POSIX.EBADF, "in file." + method + ' with path "' + opened!.path + '"');
    error.chpl_reason = if writing then ": not writeable" else ": not readable";
    throw error;
  }

  proc close() throws {
    chpl_opened();
    _open!.descriptor = nil;
  }

  // It is absolute. A file that is not in a folder has none.
  proc path throws {
    const opened = chpl_opened(), link = "/proc/self/fd/" + opened!.number: string;
    var absolute: string;
    on opened!.node {
      const resolved = c_realpath(link.c_str(), nil);
      chpl_checkCall(if resolved then 0 else -1, "file.path", opened!.path);
      absolute = stringOf(resolved);
      deallocate(resolved);
    }
    return absolute;
  }

  proc fsync() throws {
    const opened = chpl_opened();
    on opened!.node do chpl_checkCall(c_fsync(opened!.number), "file.fsync", opened!.path);
  }

  proc size throws {
    const opened = chpl_opened();
    var total: int;
    on opened!.node {
      var facts: status;
      chpl_checkCall(c_statx(opened!.number, "", ofDescriptor, basicFacts, facts), "file.size", opened!.path);
      total = facts.size;
    }
    return total;
  }

  proc reader(param locking = false, region: range(?) = 0.., hints = ioHintSet.empty,
              in deserializer: ?t = new defaultDeserializer()) throws {
    const source = chpl_openedFor(writing = false), (start, end) = chpl_ends(region);
    return new fileReader(locking, t, new shared chpl_input(source, start, end),
                          chpl_holding(deserializer));
  }

  proc writer(param locking = false, region: range(?) = 0.., hints = ioHintSet.empty,
              in serializer: ?t = new defaultSerializer()) throws {
    const target = chpl_openedFor(writing = true), (start, end) = chpl_ends(region);
    return new fileWriter(locking, t, false, new shared chpl_output(target, start, end),
                          chpl_holding(serializer));
  }
}

proc chpl_fileOf(descriptor: shared chpl_descriptor?) {
  var opened: file;
  opened._open = new shared chpl_openFile(descriptor);
  return opened;
}

// The offset of a region's first byte, and of the one after its last.
proc chpl_ends(region: range(?)) throws {
  const start = if region.hasLowBound() then region.low: int else 0;
  if start < 0 then
    throw new IllegalArgumentError("region", "file region's lowest accepted bound is 0");
  if !region.hasHighBound() then return (start, max(int));
  else return (start, min(region.high: int, max(int) - 1) + 1);
}

// The same, for `seek`.
proc chpl_newEnds(region: range(?)) throws {
  if !region.hasLowBound() then throw new IllegalArgumentError("region", "must have a lower bound");
  return chpl_ends(region);
}

proc open(path: string, mode: ioMode, hints = ioHintSet.empty) throws {
  const flags = (readOnly, writeOnly | creating | truncating, readWrite,
                 readWrite | creating | truncating, writeOnly | creating | appending);
  const chosen = flags(__primitive("convert", mode, int)) | closeOnExec;
  const number = c_open(path.c_str(), chosen: c_int, 0o666);
  chpl_checkCall(number, "open", path);
  return new file(number, own = true, path = path);
}

proc openMemFile() throws {
  const number = c_memfd_create("memory", 0);
  chpl_checkCall(number, "openMemFile", "");
  return new file(number, own = true);
}

// It has no name, so it is gone once it is closed.
proc openTempFile(hints = ioHintSet.empty) throws {
  const folder = c_getenv("TMPDIR");
  var path = (if folder then stringOf(folder) else "/tmp") + "/chapel-XXXXXX";
  const number = c_mkstemp(c_ptrTo(path));
  chpl_checkCall(number, "openTempFile", path);
  c_remove(path.c_str());
  return new file(number, own = true);
}

proc openReader(path: string, param locking = false, region: range(?) = 0..,
                hints = ioHintSet.empty, in deserializer: ?t = new defaultDeserializer()) throws do
  return open(path, ioMode.r).reader(locking, region, hints, deserializer);

proc openWriter(path: string, param locking = false, hints = ioHintSet.empty,
                in serializer: ?t = new defaultSerializer()) throws do
  return open(path, ioMode.cw).writer(locking, 0.., hints, serializer);

proc openStringReader(s: string, in deserializer: ?t = new defaultDeserializer()) throws do
  return openBytesReader(s: bytes, deserializer);

proc openBytesReader(b: bytes, in deserializer: ?t = new defaultDeserializer()) throws {
  const memory = openMemFile();
  memory.writer().write(b);
  return memory.reader(deserializer = deserializer);
}

// The names of Chapel 1.28

type iomode = ioMode;
proc openmem() throws do return openMemFile();
proc opentmp() throws do return openTempFile();
proc openreader(path: string) throws do return openReader(path);
proc openwriter(path: string) throws do return openWriter(path);
