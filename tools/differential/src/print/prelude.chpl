use GPU;

config const onGpu = false;
// The seed of the one program to run, and of the one to run with its stray input.
config const chosen = -1, stray = -1;

const host = here;
const firstCard = if onGpu then here.gpus[0] else here;

record Pair { type s; type t; var x: s; var y: t; }
record Cell { type t; var v: t; }
record Box { type t; var D; var items: [D] t; }
class Grid {
  type t; var D; var items: [D] t;
  proc this(i...) ref do return items[(...i)];
}

class Operation { type t; proc apply(a: t, b: t): t do return a + b; }
class Larger: Operation(?) { override proc apply(a: t, b: t): t do return max(a, b); }
proc operation(type t, which: int): owned Operation(t) {
  if which == 0 then return new Operation(t); else return new Larger(t);
}

class Refusal: Error { var code: int; }

proc same(ref x) ref do return x;
proc seen(const ref x) const ref do return x;

proc third(r, part: int) {
  const from = part * r.size / 3, to = (part + 1) * r.size / 3;
  return r # to # from - to;
}

iter indices(D) { for i in D do yield i; }
iter indices(D, param tag: iterKind) where tag == iterKind.standalone { forall i in D do yield i; }
iter items(ref A) ref { for a in A do yield a; }
iter items(ref A, param tag: iterKind) ref where tag == iterKind.standalone {
  forall a in A do yield a;
}

iter thirds(r) { for i in r do yield i; }
iter thirds(r, param tag: iterKind) where tag == iterKind.leader {
  coforall part in 0..<3 do yield (third(0..<r.size, part),);
}
iter thirds(r, param tag: iterKind, followThis) where tag == iterKind.follower {
  foreach order in followThis(0) do yield r.orderToIndex(order);
}

iter halves(r, from: int, count: int): int {
  if count == 1 then yield r.orderToIndex(from);
  else if count > 1 {
    for i in halves(r, from, count / 2) do yield i;
    for i in halves(r, from + count / 2, count - count / 2) do yield i;
  }
}

proc bits(x): uint {
  if isRealType(x.type) then return (x: real * 16): int: uint;
  else return x: uint;
}

proc draw(ref x, ref state: uint(32)) {
  if isTupleType(x.type) then for param part in 0..<x.size do draw(x(part), state);
  else if isAtomicType(x.type) { var y = x.read(); draw(y, state); x.write(y); }
  else if isSubtype(x.type, Pair(?)) { draw(x.x, state); draw(x.y, state); }
  else if isSubtype(x.type, Cell(?)) then draw(x.v, state);
  else {
    state = state * 1664525: uint(32) + 1013904223: uint(32);
    x = ((state >> 16): int % 23 - (if isUintType(x.type) then 0 else 7)): x.type;
  }
}

proc fill(ref A, seed: int) {
  var state = seed: uint(32);
  for a in A do draw(a, state);
}

proc mix(ref hash: uint, const ref x) {
  if isTupleType(x.type) then for param part in 0..<x.size do mix(hash, x(part));
  else if isAtomicType(x.type) then mix(hash, x.read());
  else if isSubtype(x.type, Pair(?)) { mix(hash, x.x); mix(hash, x.y); }
  else if isSubtype(x.type, Cell(?)) then mix(hash, x.v);
  else hash = hash * 1000003 + bits(x);
}

proc digest(const ref A) {
  var hash: uint = 1;
  for a in A do mix(hash, a);
  writeln(hash);
}
