// Version numbers.

// That of the language which Belfry follows.
const chplVersion = new versionValue(2, 9, 0);

// Known at compile time.
record versionValue {
  param major: int;
  param minor: int;
  param update = 0;
  param commit = "";

  proc serialize(writer, ref serializer) throws do writer.write(this: string);
}

record version {
  var major, minor, update: int;
  var commit: string;

  proc init(major = -1, minor = -1, update = 0, commit = "") {
    this.major = major;
    this.minor = minor;
    this.update = update;
    this.commit = commit;
  }

  proc init(otherVersion: version) do this.init((...partsOf(otherVersion)));
  proc init=(otherVersion: version) do this.init((...partsOf(otherVersion)));
  proc init=(otherVersion: versionValue(?)) do this.init((...partsOf(otherVersion)));

  proc serialize(writer, ref serializer) throws do writer.write(this: string);
}

// Commits have no order.
class VersionComparisonError: Error {
  proc init(msg: string) do super.init(msg);
}

private param onlyCommitsDiffer = "can't compare versions that only differ by commit IDs";

private proc partsOf(v) do return (v.major, v.minor, v.update, v.commit);

operator :(v: versionValue(?), type t: version) do return new version((...partsOf(v)));
operator =(ref target: version, v: versionValue(?)) do target = v: version;

operator :(v: versionValue(?), type t: string) param do
  return v.major: string + "." + v.minor: string + "." + v.update: string +
         if v.commit == "" then "" else " (" + v.commit + ")";

operator :(v: version, type t: string) do
  return "%i.%i.%i".chpl_format(v.major, v.minor, v.update) +
         if v.commit == "" then "" else " (" + v.commit + ")";

// A version with a commit comes before the release of its number.
private proc order(a: versionValue(?), b: versionValue(?)) param {
  param difference = if a.major != b.major then a.major - b.major
                     else if a.minor != b.minor then a.minor - b.minor
                     else if a.update != b.update then a.update - b.update
                     else (a.commit == ""): int - (b.commit == ""): int;
  if difference == 0 && a.commit != b.commit then compilerError(onlyCommitsDiffer);
  return difference;
}

operator ==(a: versionValue(?), b: versionValue(?)) param do return a.type == b.type;
operator !=(a: versionValue(?), b: versionValue(?)) param do return a.type != b.type;
operator <(a: versionValue(?), b: versionValue(?)) param do return order(a, b) < 0;
operator <=(a: versionValue(?), b: versionValue(?)) param do return order(a, b) <= 0;
operator >(a: versionValue(?), b: versionValue(?)) param do return order(a, b) > 0;
operator >=(a: versionValue(?), b: versionValue(?)) param do return order(a, b) >= 0;

// One of them at least is known only at run time.
private proc areVersions(type a, type b) param do
  return a == version && (b == version || isSubtype(b, versionValue(?))) ||
         b == version && isSubtype(a, versionValue(?));

private proc precedes(a, b) throws {
  proc key(v) do return (v.major, v.minor, v.update, v.commit == "");
  if key(a) == key(b) && a.commit != b.commit then
    throw new VersionComparisonError(onlyCommitsDiffer);
  return key(a) < key(b);
}

operator ==(a, b) where areVersions(a.type, b.type) do return partsOf(a) == partsOf(b);
operator !=(a, b) where areVersions(a.type, b.type) do return partsOf(a) != partsOf(b);
operator <(a, b) throws where areVersions(a.type, b.type) do return precedes(a, b);
operator <=(a, b) throws where areVersions(a.type, b.type) do return !precedes(b, a);
operator >(a, b) throws where areVersions(a.type, b.type) do return precedes(b, a);
operator >=(a, b) throws where areVersions(a.type, b.type) do return !precedes(a, b);
