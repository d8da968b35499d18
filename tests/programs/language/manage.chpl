// A manager hears how its block ends, and may keep an error from going further.
record Logged: contextManager {
  const name: string;
  var value = 0;
  proc ref enterContext() ref { writeln("enter ", name); return value; }
  proc exitContext(in error: owned Error?) {
    writeln("exit ", name, " ", value, " ", if error then error!.message() else "well");
  }
}

proc run(fail: bool) throws {
  var outer = new Logged("outer");
  manage outer as a, new Logged("inner") as var b {
    a = 1;
    b = 2;
    if fail then throw new Error("badly");
    return;
  }
  writeln("handled");
}
run(false);
run(true);
