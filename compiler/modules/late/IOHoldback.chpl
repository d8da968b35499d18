// A writer's marks, and the bytes that it holds back for them.

use IOChannel, OS;

// What has been written since the earliest mark, and any beyond where `revert` went back to.
private class heldBytes: chpl_holdback {
  var start: int;
  var data: bytes;
  // How many of those bytes have gone on.
  var sent: int;

  override proc put(output: borrowed chpl_output, piece: bytes) throws {
    const from = output.offset - start, overlap = min(piece.size, data.size - from);
    if overlap > 0 {
      data.chpl_ownBytes();
      chpl_moveBytes(data.chpl_from(from), piece._data, overlap);
    }
    data += new bytes(piece.chpl_from(overlap), piece.size - overlap, false);
    output.offset += piece.size;
    release(output);
  }

  // Sends what no mark holds back any more.
  proc release(output: borrowed chpl_output) throws {
    if output.latestMark != nil then return;
    output.send(data.chpl_between(sent, output.offset - start));
    sent = output.offset - start;
    if sent == data.size then (data, start, sent) = (b"", output.offset, 0);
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
