// Aware times, parsing by a format, and ISO weeks.
use IO, Time;

class Fixed: Timezone {
  const minutes: int;
  override proc utcOffset(dt: dateTime) do return new timeDelta(minutes = minutes);
  override proc dst(dt: dateTime) do return new timeDelta();
  override proc tzname(dt: dateTime) do return "FIX";
  override proc fromUtc(dt: dateTime) do return dt + utcOffset(dt);
}

const parsed = dateTime.strptime("28 Feb 2024 10:30:05.25 PM", "%d %b %Y %I:%M:%S.%f %p");
const west = parsed.replace(tz = new shared Fixed(-210));
const east = west.astimezone(new shared Fixed(345));
writeln(parsed, " ", west, " ", east, " ", west == east, " ", east.timetz());
writeln(west.strftime("%a %j %z %Z %f"), " ", parsed.ctime());
writeln(new date(2021, 1, 3).isoWeekDate(), new date(2024, 12, 30).isoWeekDate(), " ", date.max);
writeln((parsed - unixEpoch).totalMicroseconds(), " ", (new timeDelta(-1.5) / 7): string);

const notes = openMemFile();
notes.writer(locking = false).write(parsed, " 08:09:10 2023-02-29");
const reader = notes.reader(locking = false);
writeln(reader.read(dateTime) == parsed, " ", reader.read(time));
try { reader.read(date); } catch { writeln("no such day"); }
dateTime.strptime("noon", "%H:%M");
