// A variable is used above its declaration.
proc main() {
  writeln(x);
  var x = 1;
}
