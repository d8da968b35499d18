// Clocks. Reading one first waits for this task's kernels, so that it times them too.

public use TimeCalendar, TimeOfDay, TimeText;

private extern proc belfry_clock(): real;
private extern proc belfry_time_since_epoch(): real;
private extern proc belfry_sleep(seconds: real);

record stopwatch {
  var running: bool;
  var _started, _earlier: real;

  proc ref start() {
    if running then return warning("start called on a timer that has not been stopped");
    (running, _started) = (true, belfry_clock());
  }

  proc ref stop() {
    if !running then return warning("stop called on a timer that has not been started");
    (running, _earlier) = (false, elapsed());
  }

  // Forgets the time so far, and goes on running if it was.
  proc ref clear() do (_started, _earlier) = (belfry_clock(), 0.0);

  proc ref reset() {
    clear();
    running = false;
  }

  proc ref restart() {
    clear();
    running = true;
  }

  // In seconds.
  proc elapsed() do return if running then _earlier + belfry_clock() - _started else _earlier;
}

proc sleep(t: real) {
  if t < 0 then warning("sleep() called with negative time parameter: '", t, "'");
  else belfry_sleep(t);
}

proc timeSinceEpoch() do return new timeDelta(belfry_time_since_epoch());

// The names of Chapel 1.28

enum TimeUnits { microseconds, milliseconds, seconds, minutes, hours }

private proc secondsIn(unit: TimeUnits) do
  return (1e-6, 1e-3, 1.0, 60.0, 3600.0)[__primitive("convert", unit, int)];

// The time since midnight, UTC.
proc getCurrentTime(unit = TimeUnits.seconds) do
  return belfry_time_since_epoch() % (24 * 3600) / secondsIn(unit);

proc stopwatch.elapsed(unit: TimeUnits) do return elapsed() / secondsIn(unit);
proc sleep(time: real, unit: TimeUnits) do sleep(time * secondsIn(unit));
