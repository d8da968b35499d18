// A writer's marks, and the bytes that it holds back for them.

use IOChannel, OS;

// What has been written since the earliest mark, and any beyond where `revert` went back to.
private class heldBytes: chpl_holdback {
  var start: int;
  var data: bytes;

  override proc put(output: borrowed chpl_output, piece: bytes) throws {
    const from = output.offset - start, to = from + piece.size;
    if from == data.size then data += piece;
    else data = data.chpl_between(0, from) + piece + data.chpl_between(to, data.size);
    output.offset += piece.size;
    release(output);
  }

  // Sends what no mark holds back any more.
  proc release(output: borrowed chpl_output) throws {
    if output.latestMark != nil then return;
    output.send(data.chpl_between(0, output.offset - start));
    (data, start) = (data.chpl_between(output.offset - start, data.size), output.offset);
  }
}

private proc heldBy(output) do return output.holdback.borrow(): borrowed heldBytes?;

proc chpl_output.mark() throws {
  put(b"");
  if holdback == nil then holdback = new heldBytes(offset);
  latestMark = new chpl_mark(offset, latestMark);
}

proc chpl_output.unmark(goingBack: bool) {
  if latestMark == nil then return;
  if goingBack then (offset, bits, bitCount) = (latestMark!.offset, 0, 0);
  latestMark = latestMark!.earlier;
  // The bytes stay held, so the next call meets the same error and can throw it.
  try { heldBy(this)!.release(this); } catch { }
}

// It passes what was written before a `revert`, then what the file has, and then adds zeros.
proc chpl_output.advance(amount: int) throws {
  put(b"");
  const end = offset + min(amount, limit - offset), isShort = end - offset < amount;
  if const held = heldBy(this) {
    offset = min(end, held.start + held.data.size);
    held.release(this);
  }
  while offset < end {
    var piece = b"\x00" * min(end - offset, 1 << 16);
    if canSeek then target!.read(piece.chpl_ownBytes(), piece.size, offset);
    put(piece);
  }
  if isShort then throw new EofError("in fileWriter.advance");
}
