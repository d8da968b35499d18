// Reading TOML documents, which the package `toml` parses.

public use TomlTree;
use ChapelParcel, IO, Time;
use fieldtag;

private extern proc chpl_toml_parse(const ref source: parcel(uint(8)), ref numbers: parcel(int),
                                    ref text: parcel(uint(8))): int;

proc parseToml(input: file): shared Toml throws do
  return parseToml(input.reader(locking = false));

proc parseToml(input: fileReader(?)): shared Toml throws {
  var text: bytes;
  input.readAll(text);
  return parse(text);
}
proc parseToml(input: string): shared Toml throws do return parse(input);

private proc parse(source: chpl_text): shared Toml throws {
  var flat: flatDocument;
  const line = chpl_toml_parse(new parcel(source), flat.numbers, flat.text);
  if line > 0 then throw new TomlError("Line " + line: string + ": " + flat.text.toString());
  return flat.nextValue();
}

// What the package gives, in the form that it describes.
private record flatDocument {
  var numbers: parcel(int);
  var text: parcel(uint(8));
  var numbersTaken, bytesTaken: int;

  proc ref next() {
    numbersTaken += 1;
    return numbers[numbersTaken - 1];
  }

  proc ref nextString() {
    const size = next(), all = new bytes(text.address, text.size, false);
    bytesTaken += size;
    return chpl_copyString(all.chpl_from(bytesTaken - size), size);
  }

  proc ref nextDate() {
    const year = next(), month = next();
    return new date(year, month, next());
  }

  proc ref nextTime() {
    const microseconds = next(), seconds = microseconds / 1_000_000;
    return new time(seconds / 3600, seconds / 60 % 60, seconds % 60, microseconds % 1_000_000);
  }

  proc ref nextValue(): shared Toml {
    const value = new shared Toml();
    value.tag = __primitive("convert", next(), fieldtag);
    select value.tag {
      when fieldBool do value.boo = next() != 0;
      when fieldInt do value.i = next();
      when fieldReal do value.re = __primitive("reinterpret", next(), real);
      when fieldString do value.s = nextString();
      when fieldDate do value.ld = nextDate();
      when fieldTime do value.ti = nextTime();
      when fieldDateTime {
        const day = nextDate();
        value.dt = new dateTime(day, nextTime());
        value._zone = nextString();
      }
      when fieldArr {
        value.dom = {0..<next()};
        for element in value.arr do element = nextValue();
      }
      otherwise do
        for 1..next() {
          const key = nextString();
          value.A.add(key, nextValue());
        }
    }
    return value;
  }
}

module TomlParser {
  public use TomlTree;
}
