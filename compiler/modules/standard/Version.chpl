// Version numbers.

// That of the language which Belfry follows.
const chplVersion = new versionValue(2, 0, 0);

// Known at compile time.
record versionValue {
  param major: int;
  param minor: int;
  param update = 0;
  param commit = "";

  proc serialize(writer, ref serializer) throws do writer.write(this: string);
}

record version {
  const major, minor, update: int;
  const commit: string;

  proc init(major = 0, minor = 0, update = 0, commit = "") {
    this.major = major;
    this.minor = minor;
    this.update = update;
    this.commit = commit;
  }

  proc serialize(writer, ref serializer) throws do writer.write(this: string);
}

private proc areVersions(type a, type b) param do
  return (a == version || isSubtype(a, versionValue(?))) &&
         (b == version || isSubtype(b, versionValue(?)));

operator :(v, type t: string) where areVersions(v.type, v.type) do
  return "version %i.%i.%i".chpl_format(v.major, v.minor, v.update) +
         if v.commit == "" then "" else " (" + v.commit + ")";

// A version with a commit comes before the release of its number.
private proc order(a: versionValue(?), b: versionValue(?)) param do
  return if a.major != b.major then a.major - b.major
         else if a.minor != b.minor then a.minor - b.minor
         else if a.update != b.update then a.update - b.update
         else (a.commit == ""): int - (b.commit == ""): int;

operator ==(a: versionValue(?), b: versionValue(?)) param do return a.type == b.type;
operator !=(a: versionValue(?), b: versionValue(?)) param do return a.type != b.type;
operator <(a: versionValue(?), b: versionValue(?)) param do return order(a, b) < 0;
operator <=(a: versionValue(?), b: versionValue(?)) param do return order(a, b) <= 0;
operator >(a: versionValue(?), b: versionValue(?)) param do return order(a, b) > 0;
operator >=(a: versionValue(?), b: versionValue(?)) param do return order(a, b) >= 0;

private proc key(v) do return (v.major, v.minor, v.update, v.commit == "", v.commit);

operator ==(a, b) where areVersions(a.type, b.type) do return key(a) == key(b);
operator !=(a, b) where areVersions(a.type, b.type) do return key(a) != key(b);
operator <(a, b) where areVersions(a.type, b.type) do return key(a) < key(b);
operator <=(a, b) where areVersions(a.type, b.type) do return key(a) <= key(b);
operator >(a, b) where areVersions(a.type, b.type) do return key(a) > key(b);
operator >=(a, b) where areVersions(a.type, b.type) do return key(a) >= key(b);
