// Dates, times of day and the spans between them, in the Gregorian calendar and with no time zones.

use ChapelSystem;

private param microsecondsInSecond = 1_000_000, microsecondsInDay = 86_400 * microsecondsInSecond;

enum dayOfWeek { Monday = 1, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday }

proc isLeapYear(year: int) do return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);

proc daysInMonth(year: int, month: int) throws {
  if month < 1 || month > 12 then throw new IllegalArgumentError("month must be between 1 and 12");
  return if month == 2 then 28 + isLeapYear(year) else 30 + (month + month / 8) % 2;
}

private proc checked(value: int, allowed: range, name: string) {
  if !allowed.contains(value) then halt(name, " is out of the valid range");
  return value;
}

record timeDelta {
  // Only the days may be negative.
  var days, seconds, microseconds: int;

  proc init(days = 0, seconds = 0, microseconds = 0, milliseconds = 0, minutes = 0, hours = 0,
            weeks = 0) {
    const small = microseconds + 1000 * milliseconds;
    const whole = seconds + 60 * minutes + 3600 * hours + divFloor(small, microsecondsInSecond);
    this.days = days + 7 * weeks + divFloor(whole, 86_400);
    this.seconds = mod(whole, 86_400);
    this.microseconds = mod(small, microsecondsInSecond);
  }

  proc totalSeconds() do return days * 86_400.0 + seconds + microseconds / 1e6;
  proc abs() do return if days < 0 then -this else this;
  proc chpl_microseconds do
    return days * microsecondsInDay + seconds * microsecondsInSecond + microseconds;

  operator -(a: timeDelta) do return a * -1;
  operator +(a: timeDelta, b: timeDelta) do
    return new timeDelta(a.days + b.days, a.seconds + b.seconds, a.microseconds + b.microseconds);
  operator -(a: timeDelta, b: timeDelta) do return a + -b;
  operator *(a: timeDelta, i: int) do
    return new timeDelta(a.days * i, a.seconds * i, a.microseconds * i);
  operator *(i: int, a: timeDelta) do return a * i;
  operator /(a: timeDelta, i: int) do
    return new timeDelta(microseconds = divFloor(a.chpl_microseconds, i));

  operator :(a: timeDelta, type t: string) {
    const days = a.days: string + if a.days ** 2 == 1 then " day, " else " days, ";
    const clock = "%i:%02i:%02i".chpl_format(a.seconds / 3600, a.seconds / 60 % 60, a.seconds % 60);
    return (if a.days == 0 then "" else days) + clock + fraction(a.microseconds);
  }
}

private proc fraction(microseconds: int) do
  return if microseconds == 0 then "" else ".%06i".chpl_format(microseconds);

record date {
  var year, month, day: int;

  proc init() { }

  proc init(year: int, month: int, day: int) {
    this.year = checked(year, 1..9999, "year");
    this.month = checked(month, 1..12, "month");
    this.day = checked(day, 1..(try! daysInMonth(year, month)), "day");
  }

  proc type today() do return dateTime.now().getDate();

  proc type createFromOrdinal(ordinal: int) {
    var year = 1 + (ordinal - 1) / 366, month = 12;
    while year < 9999 && new date(year + 1, 1, 1).toOrdinal() <= ordinal do year += 1;
    while month > 1 && new date(year, month, 1).toOrdinal() > ordinal do month -= 1;
    return new date(year, month, ordinal - new date(year, month, 1).toOrdinal() + 1);
  }

  proc toOrdinal() {
    // Years that start in March have their leap day last.
    const y = year - (month < 3), m = (month + 9) % 12;
    return 365 * y + y / 4 - y / 100 + y / 400 + (153 * m + 2) / 5 + day - 306;
  }

  proc weekday() do return try! ((toOrdinal() + 6) % 7 + 1): dayOfWeek;
  proc replace(year = this.year, month = this.month, day = this.day) do
    return new date(year, month, day);
  proc strftime(fmt: string) do return new dateTime(this).strftime(fmt);

  operator +(d: date, t: timeDelta) do return date.createFromOrdinal(d.toOrdinal() + t.days);
  operator +(t: timeDelta, d: date) do return d + t;
  operator -(d: date, t: timeDelta) do return date.createFromOrdinal(d.toOrdinal() - t.days);
  operator -(a: date, b: date) do return new timeDelta(a.toOrdinal() - b.toOrdinal());
  operator :(d: date, type t: string) do return "%04i-%02i-%02i".chpl_format(d.year, d.month, d.day);

  proc serialize(writer, ref serializer) throws do writer.write(this: string);
}

record time {
  var hour, minute, second, microsecond: int;

  proc init(hour = 0, minute = 0, second = 0, microsecond = 0) {
    this.hour = checked(hour, 0..23, "hour");
    this.minute = checked(minute, 0..59, "minute");
    this.second = checked(second, 0..59, "second");
    this.microsecond = checked(microsecond, 0..<microsecondsInSecond, "microsecond");
  }

  proc strftime(fmt: string) do return new dateTime(new date(1900, 1, 1), this).strftime(fmt);

  operator :(t: time, type s: string) do
    return "%02i:%02i:%02i".chpl_format(t.hour, t.minute, t.second) + fraction(t.microsecond);

  proc serialize(writer, ref serializer) throws do writer.write(this: string);
}

// `struct tm`
private record brokenDown {
  var second, minute, hour, day, month, year, weekday, yearDay, isSummer: c_int;
  var secondsEast: int;
  var zone: cString;
}

private extern proc localtime_r(const ref seconds: int, ref local_: brokenDown): c_ptr(void);
private extern proc gmtime_r(const ref seconds: int, ref universal: brokenDown): c_ptr(void);
private extern "strftime"
proc c_strftime(text: c_ptr(c_char), room: int, format: cString, const ref at: brokenDown): int;

record dateTime {
  var _date: date;
  var _time: time;

  proc init() { }

  proc init(year: int, month: int, day: int, hour = 0, minute = 0, second = 0, microsecond = 0) do
    this.init(new date(year, month, day), new time(hour, minute, second, microsecond));

  proc init(d: date, t = new time()) {
    _date = d;
    _time = t;
  }

  proc type now() do return createFromTimestamp(timeSinceEpoch().totalSeconds());
  proc type utcNow() do return unixEpoch() + timeSinceEpoch();
  proc type createFromOrdinal(ordinal: int) do return new dateTime(date.createFromOrdinal(ordinal));

  proc type createUtcFromTimestamp(timestamp: real) do
    return unixEpoch() + new timeDelta(microseconds = round(timestamp * 1e6): int);

  // In the machine's time zone.
  proc type createFromTimestamp(timestamp: real) {
    var local_: brokenDown;
    localtime_r(floor(timestamp): int, local_);
    return createUtcFromTimestamp(timestamp) + new timeDelta(seconds = local_.secondsEast);
  }

  proc getDate() do return _date;
  proc getTime() do return _time;
  proc year do return _date.year;
  proc month do return _date.month;
  proc day do return _date.day;
  proc hour do return _time.hour;
  proc minute do return _time.minute;
  proc second do return _time.second;
  proc microsecond do return _time.microsecond;
  proc toOrdinal() do return _date.toOrdinal();
  proc weekday() do return _date.weekday();
  proc timeSinceEpoch() do return this - unixEpoch();

  proc replace(year = this.year, month = this.month, day = this.day, hour = this.hour,
               minute = this.minute, second = this.second, microsecond = this.microsecond) do
    return new dateTime(year, month, day, hour, minute, second, microsecond);

  // By C's conversions, and `%f` for the microseconds.
  proc strftime(fmt: string) {
    const digits = "%06i".chpl_format(microsecond);
    const format = "%%".join(for part in fmt.split("%%") do part.replace("%f", digits));
    const since = this - unixEpoch(), room = 64 * (format.numBytes + 1),
          text = allocate(c_char, room: uint);
    defer deallocate(text);
    var at: brokenDown;
    gmtime_r(since.days * 86_400 + since.seconds, at);
    return chpl_copyString(text._raw, c_strftime(text, room, format.c_str(), at));
  }

  operator +(at: dateTime, span: timeDelta) {
    const sum = span + sinceMidnight(at._time), seconds = sum.seconds;
    const clock = new time(seconds / 3600, seconds / 60 % 60, seconds % 60, sum.microseconds);
    return new dateTime(at._date + sum, clock);
  }

  operator +(span: timeDelta, at: dateTime) do return at + span;
  operator -(at: dateTime, span: timeDelta) do return at + -span;
  operator -(a: dateTime, b: dateTime) do
    return (a._date - b._date) + sinceMidnight(a._time) - sinceMidnight(b._time);
  operator :(at: dateTime, type t: string) do return at._date: string + "T" + at._time: string;

  proc serialize(writer, ref serializer) throws do writer.write(this: string);
}

private proc unixEpoch() do return new dateTime(1970, 1, 1);
private proc sinceMidnight(t: time) do
  return new timeDelta(hours = t.hour, minutes = t.minute, seconds = t.second,
                       microseconds = t.microsecond);

private extern proc belfry_time_since_epoch(): real;

proc timeSinceEpoch() do
  return new timeDelta(microseconds = round(belfry_time_since_epoch() * 1e6): int);
