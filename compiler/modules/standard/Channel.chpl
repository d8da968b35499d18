// Queues through which tasks hand values to each other. The copies of a channel are one channel.

private use ChapelBuffer, ChapelRing;

class ChannelError: Error {
  proc init(msg: string) do super.init(msg);
}

// A task that waits, with the value that it sends or is to receive.
class chpl_waiter {
  type eltType;
  var value: eltType;
  // False if the channel was closed first.
  var wasServed: sync bool;
}

class chpl_channelState {
  type eltType;
  const bufferSize: int;
  var buffer: chpl_ring(eltType);
  // Senders wait only while the buffer is full, and receivers while it is empty.
  var senders, receivers: chpl_ring(unmanaged chpl_waiter(eltType));
  var isClosed: bool;
  var lock: atomic bool;
}

record channel {
  type eltType;
  var _state: shared chpl_channelState(eltType);

  proc init(type eltType, size = 0) {
    if size < 0 then halt("a channel's size cannot be negative");
    this.eltType = eltType;
    _state = new shared chpl_channelState(eltType, size);
  }
}

private proc closedToSending() do return new ChannelError("Trying to send on a closed channel");

// Waits until the buffer has room or a receiver comes.
proc channel.send(in val: eltType) throws {
  var waiter: unmanaged chpl_waiter(eltType)?;
  defer delete waiter;
  {
    const guard = chpl_guarding(_state.lock);
    if _state.isClosed then throw closedToSending();
    if _state.receivers.size > 0 {
      const receiver = _state.receivers.popFront();
      receiver.value = val;
      receiver.wasServed.writeEF(true);
    } else if _state.buffer.size < _state.bufferSize {
      _state.buffer.pushBack(val);
    } else {
      waiter = new unmanaged chpl_waiter(eltType, val);
      _state.senders.pushBack(waiter!);
    }
  }
  if waiter != nil && !waiter!.wasServed.readFE() then throw closedToSending();
}

// Waits for a value. False if the channel is closed and has none left.
proc channel.recv(out val: eltType): bool {
  var waiter: unmanaged chpl_waiter(eltType)?, received: eltType, isReceived = false;
  {
    const guard = chpl_guarding(_state.lock);
    if _state.senders.size > 0 {
      const sender = _state.senders.popFront();
      _state.buffer.pushBack(sender.value);
      sender.wasServed.writeEF(true);
    }
    if _state.buffer.size > 0 {
      received = _state.buffer.popFront();
      isReceived = true;
    } else if !_state.isClosed {
      waiter = new unmanaged chpl_waiter(eltType);
      _state.receivers.pushBack(waiter!);
    }
  }
  if waiter {
    isReceived = waiter!.wasServed.readFE();
    received = waiter!.value;
    delete waiter;
  }
  val = received;
  return isReceived;
}

proc channel.close() throws {
  const guard = chpl_guarding(_state.lock);
  if _state.isClosed then throw new ChannelError("Trying to close a closed channel");
  _state.isClosed = true;
  while _state.senders.size > 0 do _state.senders.popFront().wasServed.writeEF(false);
  while _state.receivers.size > 0 do _state.receivers.popFront().wasServed.writeEF(false);
}

// Receives until the channel is closed.
iter channel.these() {
  while true {
    var val: eltType;
    if !recv(val) then return;
    yield val;
  }
}
