// An array of strings has its own `find`, which the strings' must not hide.
const bounds = ["simple", "johnson", "tight"];
config const wanted = "tight";

proc main() {
  var place: int;
  writeln(bounds.find(wanted), " ", bounds.find("loose"), " ", bounds.find("johnson", place), " ", place);
  writeln(wanted.find("g"));
}
