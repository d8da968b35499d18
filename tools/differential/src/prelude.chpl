use GPU;

config const onGpu = false;
// The seed of the one program to run, and of the one to run with its stray input.
config const chosen = -1, stray = -1;

record Pair { type s; type t; var x: s; var y: t; }
record Box { type t; const D; var items: [D] t; }

proc bits(x): uint {
  if isRealType(x.type) then return (x: real * 16): int: uint;
  else return x: uint;
}

proc draw(type t, ref state: uint(32)): t {
  state = state * 1664525: uint(32) + 1013904223: uint(32);
  return ((state >> 16): int % 23 - (if isUintType(t) then 0 else 7)): t;
}

proc fill(ref A, seed: int) {
  var state = seed: uint(32);
  for a in A {
    if isTupleType(a.type) { a(0) = draw(a(0).type, state); a(1) = draw(a(1).type, state); }
    else if isAtomicType(a.type) then a.write(draw(a.read().type, state));
    else if isRecordType(a.type) { a.x = draw(a.s, state); a.y = draw(a.t, state); }
    else a = draw(a.type, state);
  }
}

proc mix(hash: uint, x) do return hash * 1000003 + bits(x);

proc digest(const ref A) {
  var hash: uint = 1;
  for a in A {
    if isTupleType(a.type) then hash = mix(mix(hash, a(0)), a(1));
    else if isAtomicType(a.type) then hash = mix(hash, a.read());
    else if isRecordType(a.type) then hash = mix(mix(hash, a.x), a.y);
    else hash = mix(hash, a);
  }
  writeln(hash);
}
