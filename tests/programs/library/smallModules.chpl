// Dates, chunks of ranges, versions, settings, reflection, the iterators of strings, barriers.
use ChplConfig, Collectives, RangeChunk, Reflection, Time, Version;

const leap = new dateTime(2024, 2, 28, 23, 30) + new timeDelta(hours = 25, microseconds = 5);
writeln(leap, " ", leap.weekday(), " ", leap.toOrdinal(), " ", leap.strftime("%d %b %Y, day %j, %f %%f"));
writeln(new date(2000, 3, 1) - new date(1900, 3, 1), " ", new timeDelta(seconds = -1): string, " ",
        date.createFromOrdinal(730_485), " ", new time(1, 2, 3) < new time(1, 3));
writeln(dateTime.createUtcFromTimestamp(1e9), " ", dateTime.createFromTimestamp(1e9 + 0.5): string, " ",
        dateTime.now().year > 2000);

for policy in RemElems do writeln(chunks(1..10, 4, policy));
writeln(chunks(0..20 by -5, 2), " ", chunk(1..2, 5, 1), " ", chunksOrder(5..#3, 2));

if chplVersion >= new versionValue(2, 0) && CHPL_LOCALE_MODEL == "gpu" then
  writeln(new version(1, 2, 3, "abc"), " ", new version(1, 2, 3, "abc") < new versionValue(1, 2, 3));

record sample { type t; param size = 2; var value: t; }
proc sample.scaled(by_: int) do return value * by_;
proc here_(x: real) do return (getRoutineName(), getModuleName(), getLineNumber());

var s = new sample(int, value = 4);
getFieldRef(s, "value") += 1;
for param i in 0..<getNumFields(s.type) do write(getFieldName(s.type, i), "=", getField(s, i): string, " ");
writeln(hasField(s.type, "x"), " ", canResolve("here_", 1), " ", canResolve("here_", "1"), " ",
        canResolveMethod(s, "scaled", 2), " ", canResolveMethod(s, "scaled"), " ", here_(0), " ", getLineNumber());

writeln(for c in "añb" do c + ".", " ", "añ".codepoints(), " ", "añ".bytes(), " ", for b in b"ab" do b);
for pieces in ("|".join(" a  b c ".split()), "|".join(" a  b c ".split(1)), "|".join("a,,b,".split(",")),
               "|".join("a,,b,c".split(",", 2, ignoreEmpty = true))) do
  write("<", pieces, ">");
writeln("\n", """first
    second
      third""".dedent());

// No task starts a round before all have ended the one before.
var meeting = new barrier(3), done, early: atomic int;
coforall 1..3 do
  for round in 1..50 {
    done.add(1);
    meeting.barrier();
    if done.read() != 3 * round then early.add(1);
    meeting.notify();
    meeting.wait();
  }
writeln(done.read(), " ", early.read());
