// Dates and times as C's library sees them, and reading and writing them by formats.

private use ChapelSystem, TimeCalendar, TimeOfDay;

// C's `struct tm`
record tm {
  var tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst: c_int;
  var tm_gmtoff: c_long;
  var tm_zone: cString;
}

private extern proc localtime_r(const ref seconds: int, ref parts: tm): c_ptr(void);
private extern "strftime"
proc c_strftime(text: c_ptr(c_char), room: int, format: cString, const ref parts: tm): int;
private extern "strptime" proc c_strptime(text: cString, format: cString, ref parts: tm): cString;

proc chpl_machineOffset(timestamp: int) {
  var parts: tm;
  localtime_r(timestamp, parts);
  return new timeDelta(seconds = parts.tm_gmtoff);
}

// Unlike C, this has the whole year, counts months and days from 1, and has Monday as 0.
proc dateTime.timetuple() {
  const isSummer = if timezone then (dst() != new timeDelta()): int else -1;
  return new tm(second: c_int, minute: c_int, hour: c_int, day: c_int, month: c_int, year: c_int,
                (weekday(): int - 1): c_int, _date.chpl_dayOfYear: c_int, isSummer: c_int);
}

proc date.timetuple() do return new dateTime(this).timetuple();

// Formats have C's conversions, and `%f` for the microseconds.

private proc withFraction(format: string, conversion: string, digits: string) do
  return "%%".join(for part in format.split("%%") do part.replace(conversion, digits));

private proc formatted(at: dateTime, in format: string, offset: timeDelta, zone: string) {
  for (conversion, digits) in (("%f", "%06i"), ("%0f", "%06i"), ("%_f", "%6i"), ("%-f", "%i")) do
    format = withFraction(format, conversion, digits.chpl_format(at.microsecond));
  var parts = at.replace(tz = nil).timetuple();
  parts.tm_year -= 1900;
  parts.tm_mon -= 1;
  parts.tm_yday -= 1;
  parts.tm_wday = (parts.tm_wday + 1) % 7;
  if at.timezone then
    (parts.tm_isdst, parts.tm_gmtoff) = (0: c_int, offset.totalSeconds(): int);
  const localZone = zone, room = (64 + zone.numBytes) * (format.numBytes + 1);
  const text = allocate(c_char, room: uint);
  defer deallocate(text);
  parts.tm_zone = localZone.c_str();
  return chpl_copyString(text._raw, c_strftime(text, room, format.c_str(), parts));
}

// A zone need not be able to name itself unless the format asks.
private proc zoneFor(at, format: string) do
  return if format.find("%Z") < 0 then "" else at.tzname();

proc dateTime.strftime(fmt: string) do
  return formatted(this, fmt, if timezone then utcOffset() else new timeDelta(),
                   zoneFor(this, fmt));
proc time.strftime(fmt: string) do
  return formatted(new dateTime(new date(1900, 1, 1), this), fmt, utcOffset(), zoneFor(this, fmt));
proc date.strftime(fmt: string) do return new dateTime(this).strftime(fmt);

proc dateTime.ctime() do return strftime("%a %b %e %T %Y");
proc date.ctime() do return new dateTime(this).ctime();

// What the format leaves out is as on 1900-01-01. Text after the format's end is ignored.
proc type dateTime.strptime(date_string: string, format: string) {
  const text = date_string;
  var parts = new tm(tm_mday = 1), microsecond = 0;

  // Returns how many bytes are left.
  proc parse(in part: string) {
    const rest = c_strptime(text.c_str(), part.c_str(), parts);
    if rest == nil then halt("'", text, "' does not have the format '", format, "'");
    return strLen(rest);
  }

  // C has no `%f`, so the digits that stand there take its place.
  const (before, mark, after) = withFraction(format, "%f", "\x01").partition("\x01");
  var digits: string;
  if mark != "" {
    for offset in text.numBytes - parse(before)..<text.numBytes {
      const digit = text.byte(offset): int - 0x30;
      if digit < 0 || digit > 9 then break;
      if digits.size < 6 then microsecond += digit * 10 ** (5 - digits.size);
      digits += digit: string;
    }
    if digits == "" then halt("'", text, "' does not have the format '", format, "'");
  }
  parse(before + digits + after);
  return new dateTime(parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday, parts.tm_hour,
                      parts.tm_min, parts.tm_sec, microsecond);
}

// Reading what `serialize` writes, but for a zone. It may be in quotes, as JSON has it.

proc ref date.deserialize(reader, ref deserializer) throws {
  const isQuoted = reader.matchLiteral('"');
  this = readDate(reader);
  if isQuoted then reader.readLiteral('"');
}

proc ref time.deserialize(reader, ref deserializer) throws {
  const isQuoted = reader.matchLiteral('"');
  this = readTime(reader);
  if isQuoted then reader.readLiteral('"');
}

proc ref dateTime.deserialize(reader, ref deserializer) throws {
  const isQuoted = reader.matchLiteral('"');
  _date = readDate(reader);
  reader.readLiteral("T");
  _time = readTime(reader);
  if isQuoted then reader.readLiteral('"');
}

private proc readPart(reader, before: string, allowed: range, name: string) throws {
  use OS only BadFormatError;
  var part: int;
  if before != "" then reader.readLiteral(before);
  if !reader.readf("%i", part) || !allowed.contains(part) then
    throw new BadFormatError("expected " + name + " in " + allowed: string);
  return part;
}

private proc readDate(reader) throws {
  const year = readPart(reader, "", 1..9999, "a year");
  const month = readPart(reader, "-", 1..12, "a month");
  return new date(year, month, readPart(reader, "-", 1..daysInMonth(year, month), "a day"));
}

private proc readTime(reader) throws {
  const hour = readPart(reader, "", 0..23, "an hour");
  const minute = readPart(reader, ":", 0..59, "a minute");
  const second = readPart(reader, ":", 0..59, "a second");
  var microsecond = 0, worth = 100_000;
  var goesOn = reader.matchLiteral(".", ignoreWhitespace = false);
  while goesOn {
    goesOn = false;
    for digit in 0..9 do
      if reader.matchLiteral(digit: string, ignoreWhitespace = false) {
        (microsecond, worth, goesOn) = (microsecond + digit * worth, worth / 10, true);
        break;
      }
  }
  return new time(hour, minute, second, microsecond);
}
