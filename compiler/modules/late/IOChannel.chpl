// The buffers behind readers and writers.

use ChapelBuffer, ChapelSystem, IOFile, OS;

private param bufferSize = 1 << 16;

// A task that holds it may take it again.
record chpl_channelLock {
  var holder: atomic int;
  var depth: int;

  proc ref lock() {
    extern "belfry_thread_identity" proc identity(): int;
    const me = identity();
    while holder.read() != me && !holder.compareAndSwap(0, me) do currentTask.yieldExecution();
    depth += 1;
  }

  proc ref unlock() {
    depth -= 1;
    if depth == 0 then holder.write(0);
  }
}

class chpl_mark {
  const offset: int;
  var earlier: owned chpl_mark?;
}

class chpl_input {
  var source: shared chpl_descriptor?;
  // The offset in the file of the buffer's first byte, and that at which reading must stop.
  var base, limit: int;
  var buffer: chpl_buffer(uint(8));
  var filled, cursor: int;
  var latestMark: owned chpl_mark?;
  // Why the latest attempt to fill the buffer failed, if not for the end of the file.
  var failure: errorCode;
  // What `readBits` has left of a byte.
  var bits, bitCount: int;
  var guard: chpl_channelLock;

  inline proc offset do return base + cursor;

  // The byte that is so far `ahead`, or -1 if there is none.
  inline proc peek(ahead = 0): int do
    return if cursor + ahead < filled || fill(ahead) then buffer[cursor + ahead]: int else -1;

  // How many of the next `count` bytes there are.
  proc available(count: int) {
    if count > 0 then peek(count - 1);
    return min(count, filled - cursor);
  }

  // The next `count` bytes, which have been peeked at. They last until the next peek.
  proc view(count: int) do return new bytes(buffer.address(cursor), count, false);

  inline proc skip(count: int) do cursor += count;

  // Skips bytes that have not been peeked at, without holding them all. Returns how many.
  proc pass(count: int) {
    var done = 0;
    while done < count && peek() >= 0 {
      const size = min(count - done, filled - cursor);
      skip(size);
      done += size;
    }
    return done;
  }

  proc fill(ahead: int): bool {
    if source == nil then failure = POSIX.EBADF;
    while failure == 0 && cursor + ahead >= filled {
      if filled == buffer.capacity then makeRoom();
      // The buffer may have grown for one long run, and the reader be about to seek.
      const wanted = max(bufferSize, ahead - (filled - cursor) + 1);
      const room = min(wanted, buffer.capacity - filled, limit - base - filled);
      if room <= 0 then return false;
      const (count, cause) = source!.read(buffer.address(filled), room, base + filled);
      if count == 0 then return false;
      if count > 0 then filled += count;
      else if cause != POSIX.EINTR then failure = cause;
    }
    return failure == 0;
  }

  // Drops what cannot be read again, and grows if that is little.
  proc makeRoom() {
    var done = cursor, mark = latestMark.borrow();
    while mark do (done, mark) = (min(done, mark!.offset - base), mark!.earlier.borrow());
    chpl_moveBytes(buffer.address(0), buffer.address(done), filled - done);
    (base, filled, cursor) = (base + done, filled - done, cursor - done);
    if filled >= buffer.capacity / 2 then buffer.resize(max(2 * buffer.capacity, bufferSize));
  }

  // Returns how many bytes it read. A long run goes past the buffer.
  proc take(to: c_ptr(c_char), count: int): int throws {
    var done = 0;
    while done < count {
      if cursor == filled && latestMark == nil && source != nil && failure == 0 &&
         min(count - done, limit - offset) >= bufferSize {
        const (size, _) = source!.read((to + done)._raw, min(count - done, limit - offset), offset);
        if size > 0 {
          restart(offset + size, limit);
          done += size;
          continue;
        }
      }
      if isAtEnd() then break;
      const size = min(count - done, filled - cursor);
      chpl_moveBytes((to + done)._raw, buffer.address(cursor), size);
      skip(size);
      done += size;
    }
    return done;
  }

  // To a place that is still in the buffer.
  proc goTo(place: int) throws {
    if place < base || place > base + filled then
      throw new BadFormatError("reading went beyond a value" + whereFrom());
    cursor = place - base;
  }

  proc skipByteOrderMark() do
    if peek() == 0xEF && peek(1) == 0xBB && peek(2) == 0xBF then skip(3);

  // Forgets the buffer, and goes on from `start`.
  proc restart(start: int, end: int) do
    (base, limit, filled, cursor, bitCount) = (start, end, 0, 0, 0);

  // Whether there is no more. Throws if that is for an error.
  proc isAtEnd(): bool throws {
    if peek() >= 0 then return false;
    if failure != 0 then throw createSystemError(failure, "in fileReader" + whereFrom());
    return true;
  }

  proc whereFrom(at = offset) do
    return if source == nil then "" else ' with path "' + source!.path + '" offset ' + at: string;
}

private extern proc belfry_text_print(text: chpl_address, descriptor: int);
private extern proc belfry_flush();
private extern proc belfry_writer_new(descriptor: int(32), offset: int, path: chpl_cString,
                                      pathSize: int): chpl_address;
private extern proc belfry_writer_free(writer: chpl_address);
private extern proc belfry_writer_put(writer: chpl_address, data: chpl_cString, size: int): int(32);
private extern proc belfry_writer_set_partial(writer: chpl_address, byte: int);
private extern proc belfry_writer_flush(writer: chpl_address): int(32);
private extern proc belfry_writer_seek(writer: chpl_address, offset: int);

// Where a writer's bytes go. The runtime holds those for a file, so that no ending loses them.
private enum sink { file, console, text, closed }

// It takes a writer's bytes once that has had a mark. Only a program that makes one compiles the
// override in IOHoldback.
class chpl_holdback {
  proc put(output: borrowed chpl_output, piece: bytes) throws { }
}

class chpl_output {
  var kind: sink;
  var target: shared chpl_descriptor?;
  // The runtime's writer, or the text.
  var handle: chpl_address;
  // The offset of the next byte, and that at which writing must stop.
  var offset, limit: int;
  // What `writeBits` has of a byte so far.
  var bits, bitCount: int;
  var guard: chpl_channelLock;
  var latestMark: owned chpl_mark?;
  var holdback: owned chpl_holdback?;

  proc init(target: shared chpl_descriptor?, start: int, end: int) {
    const ref opened = target!;
    // At offsets of its own, it would overwrite what `writeln` has printed.
    kind = if opened.number == 1 || opened.number == 2 then sink.console else sink.file;
    this.target = target;
    offset = start;
    limit = end;
    init this;
    if kind == sink.file then on opened.node do
      handle = belfry_writer_new(opened.number, if opened.hasOffsets then start else -1,
                                 opened.path._data, opened.path._size);
  }

  proc init(text: chpl_address) {
    kind = sink.text;
    handle = text;
    limit = max(int);
  }

  proc deinit() do try! close();

  proc isClosed do return kind == sink.closed;
  proc canSeek do return kind == sink.file && target!.hasOffsets;

  // Whether a call may put its bytes piece by piece. On the console, `writeln` could come between.
  proc isNear do return kind != sink.console && this.locale.id == here.id;

  proc put(data: bytes) throws {
    if bitCount > 0 then finishByte();
    if isClosed then throw createSystemError(POSIX.EBADF, "the fileWriter is closed");
    if data.size > limit - offset then
      throw new UnexpectedEofError("writing past the end of a region");
    if holdback != nil then return holdback!.put(this, data);
    send(data);
    offset += data.size;
  }

  proc send(data: bytes) throws {
    select kind {
      when sink.file do check(belfry_writer_put(handle, data._data, data.size));
      when sink.console do belfry_text_print(chpl_textOf(data), target!.number);
      when sink.text do chpl_show(handle, data);
    }
  }

  proc putBits(value: uint, count: int) throws {
    for position in 0..<count by -1 {
      (bits, bitCount) = (2 * bits + (value >> position & 1): int, bitCount + 1);
      if bitCount == 8 then finishByte();
    }
    if bitCount > 0 && kind == sink.file && latestMark == nil then
      belfry_writer_set_partial(handle, bits << (8 - bitCount));
  }

  proc finishByte(): void throws {
    var byte: bytes;
    byte.appendByteValues(bits << (8 - bitCount));
    (bits, bitCount) = (0, 0);
    put(byte);
  }

  proc flush() throws {
    // This ends a byte that has begun, and fails if the writer is closed.
    put(b"");
    if kind == sink.file then check(belfry_writer_flush(handle));
    else if kind == sink.console then belfry_flush();
  }

  // It must have been flushed.
  proc seek(start: int, end: int) throws {
    if !canSeek || latestMark != nil then
      throw createSystemError(POSIX.ESPIPE, "in fileWriter.seek");
    belfry_writer_seek(handle, start);
    (offset, limit) = (start, end);
    holdback = nil;
  }

  proc close() throws {
    if isClosed then return;
    defer {
      if kind == sink.file then belfry_writer_free(handle);
      kind = sink.closed;
      target = nil;
    }
    latestMark = nil;
    flush();
  }

  proc check(err: errorCode) throws {
    if err != 0 then
      throw createSystemError(err, 'in fileWriter.flush with path "' + target!.path + '"');
  }
}
