use Futures, MemMove, UnorderedAtomics, UnorderedCopy;

var gate: sync bool;
var first: Future(int);
writeln(first.isValid());
first = async(proc(x: int) { gate.readFF(); return x + 1; }, 20);
const second = first.andThen(proc(x: int) { return x: string + "!"; });
writeln(second.isReady());
gate.writeEF(true);
writeln(waitAll(first, second).get());

record noisy {
  var name = "idle";
  proc deinit() do if name != "idle" then writeln("end of ", name);
}

{
  var a = new noisy("a"), b = new noisy("b");
  moveSwap(a, b);
  destroy(a);
  moveInitialize(a, moveFrom(b));
  moveInitialize(b, new noisy("c"));
  writeln((a.name, b.name, needsDestroy(noisy), needsDestroy(int)));
}

var A = [1, 2, 3, 4], B: [1..4] int;
moveArrayElements(B, 2..3, A, 0..1);
try { moveArrayElements(A, 0..1, A, 1..2); } catch e { writeln(e.message()); }

var total: atomic int;
forall i in A.domain with (ref B) {
  total.unorderedAdd(A[i]);
  if i == 3 then unorderedCopy(B[4], A[i]);
}
writeln(B, " ", total);
