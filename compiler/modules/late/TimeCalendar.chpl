// Dates in the Gregorian calendar, and spans of time.

private use TimeOfDay;

private param million = 1_000_000, secondsInDay = 86_400, mostDays = 999_999_999;

enum dayOfWeek { Monday = 1, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday }

proc isLeapYear(year: int) do return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);

proc daysInMonth(year: int, month: int) throws {
  if month < 1 || month > 12 then throw new IllegalArgumentError("month must be between 1 and 12");
  return if month == 2 then 28 + isLeapYear(year) else 30 + (month + month / 8) % 2;
}

proc chpl_inRange(value: int, allowed: range, complaint: string) {
  if !allowed.contains(value) then halt(complaint);
  return value;
}

// In `replace`, -1 means no change.
inline proc chpl_newOrOld(given: int, old: int) do return if given == -1 then old else given;

proc chpl_fractionOfSecond(microseconds: int) do
  return if microseconds == 0 then "" else ".%06i".chpl_format(microseconds);

record timeDelta {
  // Only the days may be negative. These names show when it is written.
  var chpl_days, chpl_seconds, chpl_microseconds: int;

  proc init(days = 0, seconds = 0, microseconds = 0, milliseconds = 0, minutes = 0, hours = 0,
            weeks = 0) {
    const small = microseconds + 1000 * milliseconds;
    const whole = seconds + 60 * minutes + 3600 * hours + divFloor(small, million);
    chpl_days = days + 7 * weeks + divFloor(whole, secondsInDay);
    chpl_seconds = mod(whole, secondsInDay);
    chpl_microseconds = mod(small, million);
    if chpl_days < -mostDays then halt("Overflow: days < -999999999");
    if chpl_days > mostDays then halt("Overflow: days > 999999999");
  }

  // From seconds.
  proc init(timestamp: real) {
    if !(timestamp ** 2 < 1e30) then halt("no timeDelta has ", timestamp, " seconds");
    this.init(seconds = timestamp: int, microseconds = round(timestamp % 1 * million): int);
  }

  proc type min do return new timeDelta(-mostDays);
  proc type max do return new timeDelta(mostDays + 1, microseconds = -1);
  proc type resolution do return new timeDelta(microseconds = 1);

  proc days do return chpl_days;
  proc seconds do return chpl_seconds;
  proc microseconds do return chpl_microseconds;

  proc totalSeconds() do return (days * secondsInDay + seconds): real + microseconds / 1e6;
  proc totalMicroseconds() do return (days * secondsInDay + seconds) * million + microseconds;
  proc abs() do return if days < 0 then -this else this;

  operator +(a: timeDelta) do return a;
  operator -(a: timeDelta) do return a * -1;
  operator +(a: timeDelta, b: timeDelta) do
    return new timeDelta(a.days + b.days, a.seconds + b.seconds, a.microseconds + b.microseconds);
  operator -(a: timeDelta, b: timeDelta) do
    return new timeDelta(a.days - b.days, a.seconds - b.seconds, a.microseconds - b.microseconds);
  operator *(a: timeDelta, i: int) do
    return new timeDelta(a.days * i, a.seconds * i, a.microseconds * i);
  operator *(i: int, a: timeDelta) do return a * i;

  // To the nearest microsecond.
  operator /(a: timeDelta, i: int) {
    const whole = a.days * secondsInDay + a.seconds, rest = whole % i * 1e6 + a.microseconds;
    return new timeDelta(seconds = whole / i, microseconds = floor(rest / i + 0.5): int);
  }

  operator :(a: timeDelta, type t: string) {
    const days = a.days: string + if a.days ** 2 == 1 then " day, " else " days, ";
    const clock = "%i:%02i:%02i".chpl_format(a.seconds / 3600, a.seconds / 60 % 60, a.seconds % 60);
    return (if a.days == 0 then "" else days) + clock + chpl_fractionOfSecond(a.microseconds);
  }
}

record date {
  var year, month, day: int;

  proc init() { }

  // The years just outside 1..9999 are allowed, as a time zone may lead there.
  proc init(year: int, month: int, day: int) {
    this.year = chpl_inRange(year, 0..10_000, "year is out of the valid range");
    this.month = chpl_inRange(month, 1..12, "month is out of the valid range");
    this.day = chpl_inRange(day, 1..(try! daysInMonth(year, month)),
                            "day is out of the valid range");
  }

  proc type min do return new date(1, 1, 1);
  proc type max do return new date(9999, 12, 31);
  proc type resolution do return new timeDelta(days = 1);

  proc type today() do return dateTime.now().getDate();
  proc type utcToday() do return dateTime.utcNow().getDate();

  proc type createFromOrdinal(ordinal: int) {
    if ordinal < 0 || ordinal > ordinalOf(10_000, 1, 1) then
      halt("ordinal (", ordinal, ") out of range");
    var year = ordinal / 366, month = 12;
    while ordinalOf(year + 1, 1, 1) <= ordinal do year += 1;
    while ordinalOf(year, month, 1) > ordinal do month -= 1;
    return new date(year, month, ordinal - ordinalOf(year, month, 1) + 1);
  }

  proc toOrdinal() do return ordinalOf(year, month, day);
  proc weekday() do return try! (mod(toOrdinal() - 1, 7) + 1): dayOfWeek;
  proc chpl_dayOfYear do return toOrdinal() - ordinalOf(year, 1, 0);

  // The year, week and day of ISO 8601, where a week belongs to the year of its Thursday.
  proc isoWeekDate() {
    const thursday = this + new timeDelta(days = dayOfWeek.Thursday: int - weekday(): int);
    return (thursday.year, (thursday.chpl_dayOfYear + 6) / 7, weekday(): int);
  }

  proc replace(year = -1, month = -1, day = -1) do
    return new date(chpl_newOrOld(year, this.year), chpl_newOrOld(month, this.month),
                    chpl_newOrOld(day, this.day));

  operator +(d: date, t: timeDelta) do return date.createFromOrdinal(d.toOrdinal() + t.days);
  operator +(t: timeDelta, d: date) do return d + t;
  operator -(d: date, t: timeDelta) do return date.createFromOrdinal(d.toOrdinal() - t.days);
  operator -(a: date, b: date) do return new timeDelta(a.toOrdinal() - b.toOrdinal());
  operator :(d: date, type t: string) do
    return "%04i-%02i-%02i".chpl_format(d.year, d.month, d.day);

  proc serialize(writer, ref serializer) throws do writer.write(this: string);
}

private proc ordinalOf(year: int, month: int, day: int) {
  // Years that start in March have their leap day last.
  const y = year - (month < 3), m = (month + 9) % 12;
  return 365 * y + divFloor(y, 4) - divFloor(y, 100) + divFloor(y, 400) + (153 * m + 2) / 5 +
         day - 306;
}
