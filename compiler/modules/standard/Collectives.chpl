// Barriers for tasks.

private class meeting {
  var numTasks: int;
  // Since the latest reset: how many calls of `notify` there have been, and of `wait`.
  var arrivals, departures: atomic int;
}

// Its copies are the same barrier, and it can be used again and again.
record barrier {
  var _meeting: shared meeting;

  proc init(numTasks = 0, reusable = true) do _meeting = new shared meeting(numTasks);

  // Returns once `numTasks` tasks have called it.
  proc barrier() {
    notify();
    wait();
  }

  proc notify() {
    // A task that is a round ahead lets the others leave first.
    while chpl_waitsOn(_meeting.arrivals.read() >= endOfRound()) { }
    _meeting.arrivals.add(1);
  }

  proc wait() {
    while chpl_waitsOn(pending()) { }
    _meeting.departures.add(1);
  }

  // Whether some task has yet to call `notify`.
  proc pending() do return _meeting.arrivals.read() < endOfRound();

  proc endOfRound() do
    return (_meeting.departures.read() / _meeting.numTasks + 1) * _meeting.numTasks;

  proc reset(nTasks: int) {
    _meeting.numTasks = nTasks;
    _meeting.arrivals.write(0);
    _meeting.departures.write(0);
  }
}
