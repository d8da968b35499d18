// Times of day, alone and with dates. One with no time zone is naive, and one with a zone is aware.

private use TimeCalendar, TimeText;

private extern proc belfry_time_since_epoch(): real;

// A program describes each zone that it needs by a subclass.
class Timezone {
  proc utcOffset(dt: dateTime): timeDelta do halt("this Timezone has no 'utcOffset'");
  proc dst(dt: dateTime): timeDelta do halt("this Timezone has no 'dst'");
  proc tzname(dt: dateTime): string do halt("this Timezone has no 'tzname'");
  proc fromUtc(dt: dateTime): dateTime do halt("this Timezone has no 'fromUtc'");
}

record time {
  var hour, minute, second, microsecond: int;
  var timezone: shared Timezone?;

  proc init(hour = 0, minute = 0, second = 0, microsecond = 0, in tz: shared Timezone? = nil) {
    this.hour = chpl_inRange(hour, 0..23, "hour out of range");
    this.minute = chpl_inRange(minute, 0..59, "minute out of range");
    this.second = chpl_inRange(second, 0..59, "second out of range");
    this.microsecond = chpl_inRange(microsecond, 0..999_999, "microsecond out of range");
    timezone = tz;
  }

  proc type min do return new time();
  proc type max do return new time(23, 59, 59, 999_999);
  proc type resolution do return timeDelta.resolution;

  // The result is naive unless it is given a zone.
  proc replace(hour = -1, minute = -1, second = -1, microsecond = -1,
               in tz: shared Timezone? = nil) do
    return new time(chpl_newOrOld(hour, this.hour), chpl_newOrOld(minute, this.minute),
                    chpl_newOrOld(second, this.second),
                    chpl_newOrOld(microsecond, this.microsecond), tz);

  // For want of a date, these ask about the present.
  proc utcOffset() do
    return if timezone then timezone!.utcOffset(dateTime.now()) else new timeDelta();
  proc dst() do return if timezone then timezone!.dst(dateTime.now()) else new timeDelta();
  proc tzname() do return if timezone then timezone!.tzname(dateTime.min) else "";

  operator ==(a: time, b: time) do return onSomeDay(a) == onSomeDay(b);
  operator !=(a: time, b: time) do return onSomeDay(a) != onSomeDay(b);
  operator <(a: time, b: time) do return onSomeDay(a) < onSomeDay(b);
  operator <=(a: time, b: time) do return onSomeDay(a) <= onSomeDay(b);
  operator >(a: time, b: time) do return onSomeDay(a) > onSomeDay(b);
  operator >=(a: time, b: time) do return onSomeDay(a) >= onSomeDay(b);
  proc hash() do return onSomeDay(this).hash();

  operator :(t: time, type s: string) do
    return clockOf(t) + if t.timezone then offsetOf(t.utcOffset()) else "";

  proc serialize(writer, ref serializer) throws do writer.write(this: string);
}

private proc onSomeDay(t: time) do return new dateTime(new date(2000, 1, 1), t);

private proc clockOf(t: time) do
  return "%02i:%02i:%02i".chpl_format(t.hour, t.minute, t.second) +
         chpl_fractionOfSecond(t.microsecond);

private proc offsetOf(offset: timeDelta) {
  const minutes = offset.abs().seconds / 60;
  return "%s%02i:%02i".chpl_format(if offset.days < 0 then "-" else "+", minutes / 60,
                                   minutes % 60);
}

private proc sinceMidnight(t: time) do
  return new timeDelta(hours = t.hour, minutes = t.minute, seconds = t.second,
                       microseconds = t.microsecond);

// Not a constant, which every program that uses a stopwatch would have to make.
proc unixEpoch do return new dateTime(1970, 1, 1);

record dateTime {
  var _date: date;
  var _time: time;

  proc init() { }

  proc init(year: int, month: int, day: int, hour = 0, minute = 0, second = 0, microsecond = 0,
            in tz: shared Timezone? = nil) do
    this.init(new date(year, month, day), new time(hour, minute, second, microsecond, tz));

  proc init(d: date, t = new time()) {
    _date = d;
    _time = t;
  }

  proc type min do return new dateTime(date.min, time.min);
  proc type max do return new dateTime(date.max, time.max);
  proc type resolution do return timeDelta.resolution;

  proc type now(in tz: shared Timezone? = nil) do
    return createFromTimestamp(belfry_time_since_epoch(), tz);
  proc type utcNow() do return createUtcFromTimestamp(belfry_time_since_epoch());
  proc type createFromOrdinal(ordinal: int) do return new dateTime(date.createFromOrdinal(ordinal));
  proc type createUtcFromTimestamp(timestamp) do return unixEpoch + new timeDelta(timestamp: real);

  // With no zone, it is what the machine's clock shows.
  proc type createFromTimestamp(timestamp: real, in tz: shared Timezone? = nil) {
    const utc = createUtcFromTimestamp(timestamp);
    const offset = if tz then tz!.utcOffset(utc) else chpl_machineOffset(floor(timestamp): int);
    return (utc + offset).replace(tz = tz);
  }

  proc getDate() do return _date;
  proc getTime() do return _time.replace();
  proc timetz() do return _time;
  proc year do return _date.year;
  proc month do return _date.month;
  proc day do return _date.day;
  proc hour do return _time.hour;
  proc minute do return _time.minute;
  proc second do return _time.second;
  proc microsecond do return _time.microsecond;
  proc timezone do return _time.timezone;
  proc toOrdinal() do return _date.toOrdinal();
  proc weekday() do return _date.weekday();
  proc timeSinceEpoch() do return inUtc(this) - unixEpoch;

  proc replace(year = -1, month = -1, day = -1, hour = -1, minute = -1, second = -1,
               microsecond = -1, in tz: shared Timezone? = this.timezone) do
    return new dateTime(_date.replace(year, month, day),
                        _time.replace(hour, minute, second, microsecond, tz));

  proc utcOffset() {
    if !timezone then halt("utcOffset called on naive dateTime");
    return timezone!.utcOffset(this);
  }

  proc dst() {
    if !timezone then halt("dst() called with nil timezone");
    return timezone!.dst(this);
  }

  proc tzname() do return if timezone then timezone!.tzname(this) else "";

  proc astimezone(in tz: shared Timezone) do
    return if timezone == tz then this else tz.fromUtc((this - utcOffset()).replace(tz = tz));

  proc utctimetuple() {
    var parts = inUtc(this).timetuple();
    parts.tm_isdst = 0;
    return parts;
  }

  operator +(at: dateTime, span: timeDelta) {
    const sum = span + sinceMidnight(at._time), seconds = sum.seconds;
    return new dateTime(at._date + sum, new time(seconds / 3600, seconds / 60 % 60, seconds % 60,
                                                 sum.microseconds, at.timezone));
  }

  operator +(span: timeDelta, at: dateTime) do return at + span;
  operator -(at: dateTime, span: timeDelta) do return at + -span;

  // Within one zone it goes by the clock, whatever the offset has done in between.
  operator -(a: dateTime, b: dateTime) {
    if (a.timezone == nil) != (b.timezone == nil) then
      halt("both dateTimes must both be either naive or aware");
    const byClock = (a._date - b._date) + sinceMidnight(a._time) - sinceMidnight(b._time);
    return if a.timezone == b.timezone then byClock else byClock - a.utcOffset() + b.utcOffset();
  }

  operator ==(a: dateTime, b: dateTime) do return a - b == new timeDelta();
  operator !=(a: dateTime, b: dateTime) do return !(a == b);
  operator <(a: dateTime, b: dateTime) do return (a - b).days < 0;
  operator <=(a: dateTime, b: dateTime) do return !(b < a);
  operator >(a: dateTime, b: dateTime) do return b < a;
  operator >=(a: dateTime, b: dateTime) do return !(a < b);
  proc hash() do return timeSinceEpoch().totalMicroseconds(): uint;

  operator :(at: dateTime, type t: string) do
    return at._date: string + "T" + clockOf(at._time) +
           if at.timezone then offsetOf(at.utcOffset()) else "";

  proc serialize(writer, ref serializer) throws do writer.write(this: string);
}

// A naive one counts as UTC.
private proc inUtc(at: dateTime) do
  return if at.timezone then at.replace(tz = nil) - at.utcOffset() else at;
