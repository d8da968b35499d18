// A record that reports its life. A copy adds 10 to the id, and an assignment 20.
record Traced {
  var id: int;
  proc init(id = 0) { this.id = id; write("new ", id, ";"); }
  proc init=(other: Traced) { id = other.id + 10; write("copy ", other.id, ";"); }
  proc deinit() { write("free ", id, ";"); }
}

operator =(ref target: Traced, source: Traced) {
  write("assign ", source.id, ";");
  target.id = source.id + 20;
}
