// An error that is thrown again is reported where it was first thrown.
enum goal { speed, size }

proc check() throws {
  throw new Error("first");
}

proc passOn() throws {
  try {
    check();
  } catch e {
    throw e;
  }
}

try {
  writeln("sped": goal);
} catch e {
  writeln(e.message());
}
try! passOn();
